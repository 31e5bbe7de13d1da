scenarios:
  - name: the button of a settled confirmation does not approve the next one
    start: two_gates
    steps:
      - user: Hello
      - {button: "confirm:2:yes", expect: {says: [Two., "Are you sure?"]}}
      - {button: "confirm:2:yes", expect: {status: awaiting_confirmation, outcome: null}}

  - name: a confirmation cannot be approved while a human has the conversation
    start: two_gates
    steps:
      - user: Hello
      - operator: take_over
      - {user: "yes", expect: {says: [], owner: human}}
      - {operator: release, expect: {status: awaiting_confirmation, node: first}}

  - name: a confirmation does not speak its timeout over a human
    start: two_gates
    steps:
      - user: Hello
      - operator: take_over
      - {advance: 2h, expect: {says: [], owner: human}}

  - name: a question does not speak its timeout over a human
    start: ordering
    steps:
      - user: Hello
      - operator: take_over
      - {advance: 2h, expect: {says: [], owner: human}}

  - name: a held call that nobody answers never runs, and a later yes is just a message
    steps:
      - &pay {user: Pay, model: [call: {pay: {amount: 5}}], expect: {says: ["Are you sure?"]}}
      - {advance: 1h, model: [say: I have not paid.], expect: {called: []}}
      - {user: "yes", model: [say: "Yes to what?"], expect: {called: []}}

  - name: a reset drops a held call
    steps:
      - *pay
      - operator: reset
      - {user: "yes", model: [say: "Yes to what?"], expect: {called: []}}

  - name: an event does not disturb a held call
    tools: {pay: {result: paid}}
    steps:
      - *pay
      - {event: order_shipped, expect: {says: []}}
      - user: "yes"
        model: [say: Paid.]
        expect: {says: [Paid., It has shipped.], called: [pay: {amount: 5}]}

  - name: a bare yes under two held calls approves neither, and they are then asked one by one
    tools: {pay: {result: paid}}
    steps:
      - user: Pay both
        model: [call: [pay: {amount: 1}, pay: {amount: 2}]]
        expect: {called: []}
      - {user: "yes", expect: {says: ["Are you sure?"], called: []}}
      - {user: "yes", expect: {says: ["Are you sure?"], called: [pay: {amount: 1}]}}
      - {user: "no", model: [say: One is paid.], expect: {called: []}}

  - name: a transfer can need confirmation
    steps:
      - {user: Order, model: [call: {guarded_order: {}}], expect: {says: ["Are you sure?"], owner: desk}}
      - {user: "yes", expect: {says: [To ordering., "How many?"], owner: ordering, transfers: 1}}

  - name: a tool exit with a confirmation is taken only after the call has run
    start: gated_node
    tools: {pay: {result: paid}}
    steps:
      - *pay
      - {user: "yes", expect: {called: [pay], outcome: paid}}

  - name: the text that declines a held call reaches the node's selectors
    start: gated_node
    steps:
      - *pay
      - {user: leave, expect: {called: [], outcome: left}}

  - name: of two transfers at once only one happens
    steps:
      - user: Order
        model: [call: [order: {}, order_later: {}]]
        expect: {says: [To ordering., "How many?"], transfers: 1}

  - name: a tool that is called along with a transfer still runs
    tools: {look_up: {result: found}}
    steps:
      - user: Order
        model: [call: [order: {}, look_up: {}]]
        expect: {called: [look_up, order], owner: ordering}

  - name: a flow that waits for its first message is not disturbed by an event
    steps:
      - {user: Order, model: [call: {order_later: {}}]}
      - event: order_shipped
      - {user: ready, expect: {says_containing: ["How many?"], owner: ordering}}

  - name: a correction that changes the branch asks the new branch's question
    start: ordering
    steps:
      - user: Hello
      - user: "2"
      - user: large
      - user: make it small
        model: [set: {size: small}]
        expect: {says: [Corrected., 2 small., "Are you sure?"]}

  - name: an answer ahead does not outlive its execution
    start: ordering
    steps:
      - user: Hello
      - {user: small ones, model: [set: {size: small}]}
      - user: cancel
      - user: Hello
      - {user: "2", expect: {says: ["Which size?"]}}

  - name: a correction is refused when the tool ran in a flow that this one ran
    start: shipping_in_a_subflow
    tools: {ship: {result: ok}}
    steps:
      - user: Hello
      - {user: "2", expect: {called: [ship]}}
      - user: make it 3
        model: [set: {count: 3}]
        expect: {says_containing: [Too late.], called: [], variables: {count: 2}}

  - name: cancelling in a flow that is run takes its caller's on_cancel
    start: outer
    steps:
      - user: Hello
      - {user: cancel, expect: {outcome: stopped}}

  - name: a question still times out after a side question
    start: ordering
    steps:
      - user: Hello
      - {user: "open when?", model: [route: hours], expect: {says: [Nine to five., "How many?"]}}
      - {advance: 10m, expect: {says: [Too slow.]}}

  - name: a question's buttons work after a side question
    start: ordering
    steps:
      - user: Hello
      - user: "2"
      - {user: "open when?", model: [route: hours], expect: {buttons: [small, large]}}
      - {button: small, expect: {variables: {size: small}}}

  - name: an interrupted question comes back after a person has helped
    start: ordering
    steps:
      - user: Hello
      - {user: This is awful, model: [route: complaint], expect: {owner: human}}
      - {advance: 1h, expect: {says: []}}
      - {operator: release, expect: {says: ["How many?"], owner: ordering}}

  - name: an interrupted question comes back when the other agent fails
    start: ordering
    steps:
      - user: Hello
      - user: my bill
        model: [route: billing, fail: error]
        expect: {says: [Something broke., "How many?"], owner: ordering}

  - name: an event waits until an interrupted flow has finished too
    start: ordering
    steps:
      - user: Hello
      - event: order_shipped
      - {user: "open when?", model: [route: hours], expect: {says: [Nine to five., "How many?"]}}
      - {user: cancel, expect: {says: [Cancelled., It has shipped.]}}

  - name: repair neither sees nor changes sensitive answers, however they were typed
    start: secrets
    steps:
      - user: Hello
      - user: "4417"
      - user: "55,512,345"
      - user: three, and the PIN is really 9999
        model: [{never_sees: ["4417", "55512345", "55,512,345"], set: {count: 3, pin: "9999"}}]
        expect: {variables: {pin: "4417", card: 55512345}, result: {card: "[redacted]"}}

  - name: a sensitive question can be repeated and cancelled
    start: secrets
    steps:
      - user: Hello
      - {user: repeat, expect: {says: ["PIN?"]}}
      - {user: cancel, expect: {status: cancelled}}

  - name: a sensitive answer that was typed to a human is masked too
    start: secrets
    steps:
      - user: Hello
      - user: "4417"
      - user: "123456"
      - operator: take_over
      - user: My PIN is 4417
      - operator: release
      - {user: some, model: [{never_sees: "4417"}]}

  - name: a tool that is called along with a hang-up still runs first
    tools: {look_up: {result: found}}
    steps:
      - user: Bye
        model: [call: [hang_up: {}, look_up: {}]]
        expect: {called: [look_up, hang_up], call_control: hang_up}

  - name: a model that routes does not write variables or call tools
    steps:
      - user: my bill
        model: [{route: billing, call: {look_up: {}}, say: Not for me.}, say: Billing here.]
        expect: {says: [Billing here.], called: []}

  - name: an operator's cancel ends a waiting flow and its timer
    steps:
      - {user: Order, model: [call: {order: {}}]}
      - {operator: cancel, expect: {status: cancelled}}
      - {advance: 1h, expect: {says: []}}

  - name: a message with no text still gets a reply
    start: ordering
    steps:
      - user: Hello
      - {user: "", data: {image: "https://example.com/a.png"}, expect: {says_containing: ["How many?"]}}
