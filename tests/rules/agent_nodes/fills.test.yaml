scenarios:
  - name: an agent writes its fills without an exit
    steps:
      - user: It was 200
        model: [{set: {amount: 200}, say: Noted.}]
        expect: {says: [Noted.], variables: {amount: 200}, node: decide}

  - name: an agent writes its fills with an exit
    steps:
      - user: Refund 200
        model: [{set: {amount: 200}, exit: refund_wanted}]
        expect: {variables: {amount: 200}, outcome: refund}

  - name: an agent that only writes a variable is asked again for a reply
    steps:
      - user: It was 200
        model: [set: {amount: 200}, say: Noted.]
        expect: {says: [Noted.], variables: {amount: 200}}

  - name: an agent cannot write a variable outside its fills
    steps:
      - user: Note this
        model: [set: {note: hello}, say: I cannot.]
        expect: {variables: {note: null}}

  - name: an invalid value is refused, the old one stays and the agent is told why
    variables: {amount: 100}
    steps:
      - user: Make it more
        model: [set: {amount: 4000}, {sees: "3000", say: That is too much.}]
        expect: {says: [That is too much.], variables: {amount: 100}}

  - name: an exit that comes with an invalid value is not taken
    steps:
      - user: Refund 4000
        model: [{set: {amount: 4000}, exit: refund_wanted}, say: That is too much.]
        expect: {node: decide, variables: {amount: null}}

  - name: a model sees its fills and no other variable
    variables: {amount: 1234, note: kept from the model}
    steps:
      - user: Hello
        model: [{sees: "1234", never_sees: kept from the model, say: Hi.}]
