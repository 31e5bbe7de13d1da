scenarios:
  - name: a small refund is paid at once
    steps:
      - user: I want a refund
      - user: B100
        expect: {says: [24 euros are on their way back to you.], result: {order: B100, amount: 24}}

  - name: a large refund waits for an operator, across a restart
    steps:
      - user: I want a refund
      - user: B200
        expect: {says_containing: [has to approve], status: awaiting_confirmation}
      - user: "yes"
        expect: {says: [A colleague is still looking at your refund.], status: awaiting_confirmation}
      - restart: true
      - operator: approve
        expect: {says: [480 euros are on their way back to you.], outcome: refunded}

  - name: the operator turns a refund down
    steps:
      - user: I want a refund
      - user: B200
      - operator: reject
        expect: {says: ["Sorry, we cannot refund order B200."], outcome: refused}

  - name: a refund that nobody approves is not paid
    steps:
      - user: I want a refund
      - user: B200
      - advance: 8h
        expect: {status: timed_out}

  - name: the order number is read out of a sentence
    steps:
      - user: I want a refund
      - user: I think it was B999
        model:
          - set: {order: B999}
        expect: {outcome: not_found}

  - name: a customer without an order number gets no refund
    steps:
      - user: I want a refund
      - {user: the red one, model: [{}], expect: {says: [Order numbers look like B100.]}}
      - {user: from last week, model: [{}]}
      - {user: no idea, model: [{}], expect: {outcome: not_found}}
