scenarios:
  - name: a selector is tried on entry, before the model
    steps:
      - {user: stop, expect: {outcome: stopped}}

  - name: a condition is tried on entry
    variables: {amount: 2000}
    steps:
      - {user: Hello, expect: {outcome: large}}

  - name: of two selector exits that match, the one listed first counts
    steps:
      - &hello {user: Hello, model: [say: Hi.], expect: {node: help}}
      - {user: STOP it, expect: {outcome: stopped}}

  - name: a later selector exit counts when the earlier one does not match
    steps:
      - *hello
      - {user: please stop, expect: {outcome: second}}

  - name: one match in an exit's list is enough
    steps:
      - *hello
      - {button: abort, expect: {outcome: stopped}}

  - name: an event selector matches its event and no other
    steps:
      - *hello
      - {event: newsletter_sent, expect: {says: [], node: help}}
      - {event: payment_failed, expect: {outcome: second}}

  - name: a customer cannot raise an event by typing or pressing its name
    steps:
      - *hello
      - {user: payment_failed, model: [say: "Pardon?"], expect: {node: help}}

  - name: a condition is tried after a variable is written
    steps:
      - {user: It costs 5000, model: [set: {amount: 5000}], expect: {outcome: large}}

  - name: a css selector matches the reported page
    steps:
      - *hello
      - {page: "<p class='cart'>order-confirmed</p>", expect: {says: [], node: help}}
      - {page: "<main><p class='big order-confirmed'>Thanks</p></main>", expect: {outcome: confirmed}}

  - name: a css selector does not match what the customer typed
    steps:
      - *hello
      - {user: "<p class='order-confirmed'>x</p>", model: [say: "Pardon?"], expect: {node: help}}

  - name: an exit's data is the next node's output
    steps:
      - user: Send it to 10115
        model: [{exit: address_given, data: {zip: "10115"}}]
        expect: {says: [To 10115.]}

  - name: each exit has its own schema
    steps:
      - {user: I will collect it, model: [{exit: pickup, data: {shop: North}}], expect: {says: [At North.]}}

  - name: data that fails the schema is no exit, and the model is told why
    steps:
      - user: Send it to 101
        model:
          - {exit: address_given, data: {zip: "101"}}
          - {sees: does not match, say: "What is the full code?"}
        expect: {says: ["What is the full code?"], node: help}

  - name: an exit's data goes no further than output
    steps:
      - user: Send it to 10115
        model: [{exit: address_given, data: {zip: "10115"}}]
        expect: {outcome: address, result: null}

  - name: a selector exit with a schema makes one model call to fill it
    steps:
      - user: "Complaint: it is late"
        model:
          - sees: to_complaint_via_selector
            never_sees: the customer gave an address
            exit: to_complaint_via_selector
            data: {reason: late}
        expect: {says: ["Noted: late"], outcome: complaint}

  - name: a model that fails to fill a selector's schema takes on_error
    steps:
      - {user: "Complaint: it is late", model: [fail: error], expect: {outcome: broken}}

  - name: an answer that a question consumed matches no later selector
    start: consumed_by_ask
    steps:
      - user: Hello
      - {user: stop, model: [say: A stop sign.], expect: {node: chat}}
      - {user: stop, expect: {outcome: stopped}}

  - name: a message that a selector consumed matches no later selector
    start: consumed_by_selector
    steps:
      - {user: stop, model: [say: Go on.], expect: {node: chat}}

  - name: a message that an agent consumed matches no later selector
    start: consumed_by_agent
    steps:
      - {user: stop, model: [say: Hello., say: Go on.], expect: {node: chat}}

  - name: with sees_page a model reads the latest page's text
    start: reads_page
    steps:
      - {user: Hello, model: [say: Hi.]}
      - page: <h1>Old basket</h1>
      - page: <h1>Payment details</h1><script>trackVisitor()</script>
      - user: What now?
        model: [{sees: Payment details, never_sees: [Old basket, trackVisitor, "<h1>"], say: Enter your card.}]

  - name: without sees_page a model reads no page
    steps:
      - *hello
      - page: <h1>Payment details</h1>
      - {user: "What now?", model: [{never_sees: Payment details, say: Hard to say.}]}
