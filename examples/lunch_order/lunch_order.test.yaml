scenarios:
  - name: a customer orders with buttons
    steps:
      - user: Hello
        expect: {says: ["What would you like for lunch?"], buttons: [Soup, Salad, Curry]}
      - button: Curry
        expect: {says: ["How many portions?"]}
      - user: "2"
        expect: {says: ["2 x Curry comes to 22 euros. Shall I order it?"], status: awaiting_confirmation}
      - user: "yes"
        expect: {outcome: ordered, result: {dish: Curry, portions: 2}}

  - name: declining goes back to the menu
    steps:
      - user: Hello
      - user: soup
      - user: "1"
      - user: "no"
        expect: {says: ["What would you like for lunch?"], node: menu}

  - name: one sentence answers both questions
    steps:
      - user: Hello
      - user: two soups, please
        model:
          - set: {dish: Soup, portions: 2}
        expect: {says: ["2 x Soup comes to 12 euros. Shall I order it?"]}

  - name: the customer can stop at any question
    steps:
      - user: Hello
      - user: cancel
        expect: {outcome: nothing_ordered}

  - name: three impossible amounts end the order, even while the model is down
    steps:
      - user: Hello
      - button: Salad
      - {user: "0", model: [fail: error], expect: {says: [Please give me a number from 1 to 20.]}}
      - {user: "100", model: [fail: error]}
      - {user: lots, model: [fail: error], expect: {outcome: nothing_ordered}}
