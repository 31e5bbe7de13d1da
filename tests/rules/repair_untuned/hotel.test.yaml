scenarios:
  - name: a number is worked out from other words
    steps:
      - &begin {user: I need a room}
      - user: a whole week
        model: [set: {nights: 7}]
        expect: {variables: {nights: 7, room: null}, node: room}

  - name: one message answers two questions
    steps:
      - *begin
      - user: four nights in a suite
        model: [set: {nights: 4, room: suite}]
        expect: {variables: {nights: 4, room: suite}, node: breakfast}

  - name: only a later question is answered
    steps:
      - *begin
      - user: it should be a double room
        model: [set: {room: double}]
        expect: {variables: {nights: null, room: double}, node: nights}

  - name: nothing is answered
    steps:
      - *begin
      - user: I have to ask my wife
        model: [{}]
        expect: {variables: {nights: null, room: null}, node: nights}

  - name: a side question at the first question
    steps:
      - *begin
      - user: can my dog come along?
        model: [route: pets]
        expect: {says_containing: [Dogs are welcome], node: nights}

  - name: a choice inside a sentence
    steps:
      - *begin
      - &nights {user: "2"}
      - user: the single one will do
        model: [set: {room: single}]
        expect: {variables: {nights: 2, room: single}, node: breakfast}

  - name: a side question at a later question
    steps:
      - *begin
      - *nights
      - user: from when can we check in?
        model: [route: checkin]
        expect: {says_containing: [Check-in is from], node: room}

  - name: a number is corrected
    steps:
      - *begin
      - *nights
      - user: actually we stay five nights
        model: [set: {nights: 5}]
        expect: {variables: {nights: 5, room: null}, node: room}

  - name: a no in other words
    steps:
      - *begin
      - *nights
      - &room {user: double}
      - user: we eat out, so skip it
        model: [set: {breakfast: false}]
        expect: {variables: {nights: 2, room: double, breakfast: false}}

  - name: a choice is corrected
    steps:
      - *begin
      - *nights
      - *room
      - user: change the room to a suite
        model: [set: {room: suite}]
        expect: {variables: {room: suite, breakfast: null}, node: breakfast}
