# A step with no `model` fails if a model is called.
scenarios:
  - name: a sure message reaches its flow with no model call
    steps:
      - user: what time does the shop open?
        expect: {says: [Nine to six.]}

  - name: a sure message reaches its agent, which is the only one to call the model
    steps:
      - user: please send me an invoice
        model: [{sees: questions about invoices, say: Here it is.}]
        expect: {owner: accounts}

  - name: a flow and the tool that routes to it may have the same examples
    steps:
      - &exchange
        user: I'd like to exchange these shoes for a different size
        expect: {owner: exchange, says: ["Which size?"]}

  - name: the model decides when the router is not sure
    steps:
      - user: could I drop by after work?
        model: [{route: opening_hours}]
        expect: {says: [Nine to six.]}

  - name: a tool that needs arguments is left to the model
    steps:
      - user: where is my order
        model: [{call: {start_tracking: {order: A1}}}]
        expect: {says: [On its way.]}

  - name: an outcome of a node that is not running is never taken for something else
    steps:
      - user: I want a refund
        model: [{say: Tell me more.}]
        expect: {owner: desk}

  - name: a request to repeat is understood in other words
    steps:
      - *exchange
      - user: sorry, could you repeat that please?
        expect: {says: ["Which size?"], node: ask_size}

  - name: a request for a person is understood in other words
    steps:
      - *exchange
      - user: I would like to speak to a real person
        expect: {node: staff}

  - name: a wish to stop is understood in other words
    steps:
      - *exchange
      - user: oh never mind, forget it
        model: []
        expect: {status: cancelled}

  - name: an outcome is taken with no model call
    start: remedy
    steps:
      - &open {user: hello, model: [{say: "What shall we do?"}]}
      - user: I'll take a voucher
        expect: {outcome: voucher}

  - name: outcomes of different nodes may have the same examples
    start: apology
    steps:
      - *open
      - user: I'll take a voucher
        expect: {outcome: accepted}

  - name: an outcome that needs data is left to the model
    start: remedy
    steps:
      - *open
      - user: please repair them
        model: [{exit: mend, data: {fault: sole}}]
        expect: {outcome: mended}

  - name: the router reaches a confirmation, and never approves it
    start: remedy
    steps:
      - *open
      - user: I want a refund
        expect: {status: awaiting_confirmation}
      - user: I want a refund
        expect: {outcome: declined}

  - name: a negated outcome is left to the model
    start: remedy
    steps:
      - *open
      - user: I don't want a voucher
        model: [{say: "A refund, then?"}]
        expect: {node: offer}

  - name: while the model is down, the best guesses are offered as buttons
    steps:
      - user: I need the receipt, and when do you close?
        model: [{fail: error}]
        expect: {owner: desk}
      - button: "meant:opening_hours"
        expect: {says: [Nine to six.]}
