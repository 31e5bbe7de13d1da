scenarios:
  - name: the agent looks an order up and keeps the conversation
    steps:
      - user: Where is order A100?
        model:
          - call: {delivery_status: {order: A100}}
          - {sees: arrives today before 6 pm, say: It arrives today before 6 pm.}
        expect: {says: [It arrives today before 6 pm.], called: [delivery_status], owner: assistant, transfers: 0}

  - name: the agent hears that an order does not exist
    steps:
      - user: Where is order A999?
        model:
          - call: {delivery_status: {order: A999}}
          - {sees: There is no order with that number., say: I can't find that order.}
        expect: {called: [delivery_status], owner: assistant}

  - name: rescheduling goes to the flow and comes back
    steps:
      - &reschedule
        user: I need to move the delivery of A200
        model:
          - call: {reschedule_delivery: {order: A200}}
        expect:
          says: ["Let's find a better day.", "Which day suits you for order A200?"]
          owner: reschedule
          transfers: 1
      - restart: true
      - button: Friday
        model:
          - say: Is there anything else?
        expect:
          says: ["Order A200 now arrives on Friday.", "Is there anything else?"]
          variables: {order: A200, day: Friday}
          owner: assistant
          transfers: 2

  - name: the day is read out of a sentence
    steps:
      - *reschedule
      - user: I am at home on Thursday
        model:
          - set: {day: Thursday}
          - say: Is there anything else?
        expect: {variables: {day: Thursday}, owner: assistant}

  - name: the customer changes their mind
    steps:
      - *reschedule
      - user: cancel
        model:
          - say: Is there anything else?
        expect: {says: ["I have left your delivery as it was.", "Is there anything else?"], owner: assistant}

  - name: three unusable answers leave the delivery as it was
    steps:
      - *reschedule
      - {user: Sunday, model: [{}], expect: {node: ask_day}}
      - {user: Saturday, model: [{}], expect: {node: ask_day}}
      - user: at the weekend
        model: [{}, {say: "Is there anything else?"}]
        expect: {says_containing: [left your delivery as it was], owner: assistant}

  - name: an order that does not exist cannot be moved
    steps:
      - user: Please move A999 to another day
        model:
          - call: {reschedule_delivery: {order: A999}}
          - say: Could you check the number?
        expect: {says_containing: ["I can't find an order"], owner: assistant}
