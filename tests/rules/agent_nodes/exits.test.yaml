scenarios:
  - name: an agent that takes no exit has replied, keeps control and waits
    steps:
      - user: Hello
        model: [say: "How can I help?"]
        expect: {says: ["How can I help?"], owner: triage, node: decide, status: waiting}
      - user: Money back
        model: [{sees: [Hello, "How can I help?", Money back], exit: refund_wanted}]
        expect: {outcome: refund, status: completed}

  - name: text that comes with an exit is sent first
    steps:
      - user: Money back
        model: [{say: Of course., exit: refund_wanted}]
        expect: {says: [Of course., Refunding.]}

  - name: text that comes with a tool call is sent first
    tools: {raise_ticket: {result: {id: 7}}}
    steps:
      - user: It is broken
        model: [{say: Let me file that., call: {raise_ticket: {topic: broken}}}]
        expect: {says: [Let me file that., Ticket 7.]}

  - name: blank text with an exit is not sent
    steps:
      - user: Money back
        model: [{say: "  \n", exit: refund_wanted}]
        expect: {says: [Refunding.]}

  - name: of two tool exits the one listed first counts and only its tool runs
    tools: {raise_ticket: {result: {id: 7}}, book_engineer: {result: ok}}
    steps:
      - user: Do both
        model: [call: [book_engineer: {}, raise_ticket: {topic: both}]]
        expect: {outcome: ticket, called: [raise_ticket]}

  - name: an outcome listed before a tool exit wins and the tool does not run
    steps:
      - user: Do both
        model: [{exit: refund_wanted, call: {raise_ticket: {topic: both}}}]
        expect: {outcome: refund, called: []}

  - name: a tool exit listed before an outcome wins
    tools: {raise_ticket: {result: {id: 7}}}
    steps:
      - user: Do both
        model: [{exit: max_retry, call: {raise_ticket: {topic: both}}}]
        expect: {outcome: ticket}

  - name: the model sees each outcome's folded name and description, and never on_error
    steps:
      - user: Hello
        model:
          - sees: [refund_wanted, the customer wants money back, to_goodbye, the customer says goodbye]
            never_sees: [Refund Wanted, on_error]
            say: Hi.

  - name: an invented exit is ignored and the node goes on
    steps:
      - user: Hello
        model: [{exit: teleport, say: Hi.}]
        expect: {says: [Hi.], node: decide, status: waiting}

  - name: an invented exit with no text does not leave the customer in silence
    steps:
      - user: Hello
        model: [exit: teleport, say: Hi.]
        expect: {says: [Hi.], node: decide}

  - name: the model cannot choose on_error
    steps:
      - user: Hello
        model: [{exit: on_error, say: Hi.}]
        expect: {node: decide, status: waiting}

  - name: the model cannot take a tool exit without the tool succeeding
    tools: {book_engineer: {error: No engineer is free.}}
    steps:
      - user: Send somebody
        model: [call: {book_engineer: {}}, {sees: No engineer is free., say: Nobody is free.}]
        expect: {says: [Nobody is free.], node: decide, status: waiting}

  - name: a tool exit passes the tool's result on as output
    tools: {raise_ticket: {result: {id: 42}}}
    steps:
      - user: It is broken
        model: [call: {raise_ticket: {topic: broken}}]
        expect: {says: [Ticket 42.], called: [raise_ticket: {topic: broken}]}

  - name: a tool that is no exit keeps the agent in its node
    tools: {look_up: {result: shipped yesterday}}
    steps:
      - user: Where is it?
        model: [call: {look_up: {}}, {sees: shipped yesterday, say: It has shipped.}]
        expect: {says: [It has shipped.], node: decide}

  - name: a call with bad arguments never runs, and the agent is told why
    steps:
      - user: It is broken
        model: [call: {raise_ticket: {}}, {sees: required, say: "What is broken?"}]
        expect: {called: [], node: decide}

  - name: a call of an invented tool stays inside the node
    steps:
      - user: Hello
        model: [call: {launch_rocket: {}}, say: I cannot do that.]
        expect: {called: [], node: decide}

  - name: an unnamed outcome is called after its target
    steps:
      - {user: Bye, model: [exit: to_goodbye], expect: {outcome: goodbye}}

  - name: named outcomes may share a target
    steps:
      - {user: Too small, model: [exit: exchange], expect: {outcome: gave_up}}

  - name: of two outcomes with one name the first wins
    start: ceiling
    steps:
      - user: Fixed it
        model: [{never_sees: a second exit of the same name, exit: solved}]
        expect: {outcome: solved}

  - name: a model error takes on_error
    steps:
      - {user: Hello, model: [fail: error], expect: {says: [No answer from the model.], outcome: broken}}

  - name: a model timeout takes on_error
    steps:
      - {user: Hello, model: [fail: timeout], expect: {outcome: broken}}

  - name: using up max_steps takes on_error
    tools: {look_up: {result: nothing}}
    steps:
      - user: Keep looking
        model: [call: {look_up: {}}, call: {look_up: {}}, call: {look_up: {}}]
        expect: {outcome: broken}

  - name: max_steps starts afresh with each turn
    tools: {look_up: {result: nothing}}
    steps:
      - &two_looks
        user: Keep looking
        model: [call: {look_up: {}}, call: {look_up: {}}, say: Nothing yet.]
        expect: {node: decide}
      - *two_looks

  - name: an outcome called max_retry counts nothing
    steps:
      - &again {user: Still broken, model: [say: Try again.], expect: {node: decide}}
      - *again
      - *again
      - *again
      - *again

  - name: a selector on the node's turns ends a node that instructions and promises do not
    start: ceiling
    steps:
      - &promise {user: Help, model: [say: Transferring you to solved.], expect: {node: chat}}
      - *promise
      - {user: Help, expect: {outcome: capped}}

  - name: with needs_reply no outcome is offered until the customer has written
    start: needs_reply
    steps:
      - user: I agree to anything
        model: [{never_sees: the customer agreed to the upgrade, exit: accepted, say: "Upgrade?"}]
        expect: {says: ["Upgrade?"], node: offer}
      - user: Yes please
        model: [{sees: the customer agreed to the upgrade, exit: accepted}]
        expect: {outcome: accepted}

  - name: an agent node runs on entry, and a response exit moves on after one reply
    start: one_reply
    steps:
      - user: What is the policy?
        model: [{sees: Explain the policy., say: Thirty days.}]
        expect: {says: [One moment., Thirty days., That is all.], outcome: done}

  - name: later nodes cannot read which exit was taken
    start: exit_is_private
    steps:
      - user: This one
        model: [exit: secret_choice, {never_sees: secret_choice, say: Done.}]
        expect: {outcome: done}
