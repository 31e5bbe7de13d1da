scenarios:
  - name: an event opens a session and starts its flow, which then gives the conversation to start
    steps:
      - &shipped
        event: order_shipped
        data: {order: A1}
        expect: {says: ["order_shipped: A1"], owner: desk, transfers: 0}

  - name: an event's flow gives the conversation back to the agent that had it
    start: billing
    steps:
      - {user: Hello, model: [say: Hi.]}
      - {event: survey_due, expect: {owner: survey}}
      - {user: Fine, expect: {says: [Thanks.], owner: billing, transfers: 0}}

  - name: a customer cannot send an event
    steps:
      - {user: order_shipped, model: [say: "Pardon?"], expect: {says: ["Pardon?"], outcome: null}}

  - name: an event that nothing listens for does nothing
    steps:
      - {event: moon_landed, expect: {says: [], owner: desk}}

  - name: an event waits behind a running execution, across a restart
    steps:
      - event: survey_due
      - {event: order_shipped, data: {order: A1}, expect: {says: [], node: question}}
      - {event: order_shipped, data: {order: A2}, expect: {says: []}}
      - restart: true
      - {user: Fine, expect: {says: [Thanks., "order_shipped: A1", "order_shipped: A2"]}}

  - name: an event waits behind a human
    steps:
      - operator: take_over
      - {event: order_shipped, data: {order: A1}, expect: {says: [], owner: human}}
      - {operator: release, expect: {says: ["order_shipped: A1"]}}

  - name: a wait node goes on at its event
    start: payment
    steps:
      - {user: Hello, expect: {node: pause, status: waiting}}
      - {user: paid, expect: {says: [Still waiting.], node: pause}}
      - {event: paid, data: {amount: 12}, expect: {says: [Received 12.]}}
      - {advance: 30m, expect: {says: [], outcome: paid}}

  - name: a wait node whose event does not come takes on_timeout
    start: payment
    steps:
      - user: Hello
      - {advance: 30m, expect: {outcome: unpaid}}

  - name: a wait can end at a point in time
    now: 2030-05-06T07:00:00Z
    steps:
      - {event: remind_at, data: {at: "2030-05-06T09:30:00+02:00"}}
      - {advance: 29m, expect: {says: []}}
      - {advance: 1m, expect: {says: [It is time.]}}

  - name: an event that outruns its wait is kept for it
    start: checkout
    steps:
      - user: Hello
      - {event: paid, data: {amount: 20}, expect: {says: [], node: question}}
      - restart: true
      - {user: Home, expect: {says: [Received 20.], outcome: paid}}

  - name: an early event does not outlive the execution that it was kept for
    start: checkout
    steps:
      - user: Hello
      - {event: paid, data: {amount: 20}}
      - {user: cancel, expect: {status: cancelled}}
      - user: Hello
      - {user: Home, expect: {says: [], node: pause}}
