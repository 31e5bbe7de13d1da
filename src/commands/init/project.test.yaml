# yaml-language-server: $schema=turnwise.test.schema.json
# Run these with `turnwise test`. They need no model: `model` scripts what one would answer.
scenarios:
  - name: a customer books a table
    now: 2030-03-01T12:00:00Z
    start: host
    steps:
      - user: Can I book a table?
        model:
          - call: {start_booking: {}}
        expect: {says: ["Welcome! How many people is the table for?"], owner: book_table}
      - user: "4"
        expect: {says: ["Which day would you like to come?"], variables: {guests: 4}}
      - user: 3 March
        expect: {says: ["A table for 4 on Sunday, 3 March. Shall I book it?"]}
      - user: Yes!
        expect: {says: [Your table is booked. See you then!], outcome: booked}

  - name: one message answers both questions
    now: 2030-03-01T12:00:00Z
    steps:
      - user: Hello
      - user: Two of us, tomorrow
        model:
          - set: {guests: 2, day: "2030-03-02"}
        expect: {says: ["A table for 2 on Saturday, 2 March. Shall I book it?"]}

  - name: a party that is too large is asked to call
    steps:
      - user: Hello
      - {user: "40", model: [{}], expect: {says_containing: [from 1 to 12]}}
      - {user: "35", model: [{}]}
      - {user: "30", model: [{}], expect: {outcome: gave_up}}

  - name: a customer who names no day is asked to call
    steps:
      - user: Hello
      - {user: two}
      - {user: soon, model: [{}], expect: {says_containing: [such as tomorrow]}}
      - {user: whenever, model: [{}]}
      - {user: you choose, model: [{}], expect: {outcome: gave_up}}
