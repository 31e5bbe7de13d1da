# These run the real router. Where a model would be asked, it is down.
scenarios:
  - name: a side question is answered, and the booking goes on
    steps:
      - user: I need my bike fixed
        expect: {owner: book_repair, says: ["Which day would you like to bring the bike in?"]}
      - user: when are you open?
        expect:
          says: ["We are open from 9 to 6, Tuesday to Saturday.", "Which day would you like to bring the bike in?"]
          node: ask_day
      - user: Saturday
        expect: {says: ["What name shall I put it under?"]}
      - user: opening hours
        expect: {says_containing: [We are open], node: ask_name}
      - user: Ada
        model: [{fail: error}]
        expect: {says: ["Shall I book Saturday under the name Ada?"]}
      - user: "yes"
        expect: {says: ["Thanks, Ada. See you on Saturday."], outcome: booked}

  - name: prices and the address are one question away
    steps:
      - user: how much do you charge?
        expect: {says_containing: [A puncture is €15]}
      - user: where is your shop?
        expect: {says_containing: [12 Canal Street]}

  - name: a message that fits nothing gets the welcome
    steps:
      - user: hello
        expect: {says_containing: [I can book a repair]}

  - name: a guess is taken with yes, and turned down with no
    steps:
      - user: I need my bike fixed
      - &unsure
        user: is that a lot of money?
        model: [{fail: error}]
        expect: {says: ["Is this what you mean?"]}
      - user: "no"
        expect: {says: ["Which day would you like to bring the bike in?"]}
      - *unsure
      - user: "yes"
        expect: {says_containing: [A puncture is €15], node: ask_day}
