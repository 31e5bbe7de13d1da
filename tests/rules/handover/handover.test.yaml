scenarios:
  - name: a handover tells the customer, and the bot is silent until release
    steps:
      - {user: Help, expect: {says: [A person will help.], owner: human}}
      - {user: "Anybody?", expect: {says: []}}
      - {operator: {say: I have fixed your login.}, expect: {says: [I have fixed your login.], owner: human}}
      - restart: true
      - operator: release
        model: [{sees: ["Anybody?", I have fixed your login.], say: "Anything else?"}]
        expect: {says: ["Anything else?"], owner: desk}

  - name: a handover that nobody takes times out
    steps:
      - user: Help
      - {advance: 10m, expect: {says: [Nobody is free.], owner: escalate}}

  - name: the timeout stops when an operator takes over
    steps:
      - user: Help
      - advance: 9m
      - operator: take_over
      - {advance: 30m, expect: {says: [], owner: human}}

  - name: a session does not expire while a handover is pending
    start: patient
    steps:
      - user: Help
      - {advance: 72h, expect: {owner: human}}
      - operator: take_over
      - {operator: release, expect: {outcome: done}}

  - name: an operator can take a conversation from an agent and give it back
    start: desk
    steps:
      - {user: Hello, model: [say: Hi.]}
      - {operator: take_over, expect: {says: [], owner: human}}
      - {user: Hello again, expect: {says: []}}
      - {operator: {say: All sorted.}}
      - {operator: release, expect: {owner: desk}}
      - {user: Thanks, model: [{sees: All sorted., say: Welcome.}], expect: {says: [Welcome.]}}

  - name: what the customer tells a human is not the answer to a waiting question
    start: survey
    steps:
      - user: Hello
      - operator: take_over
      - user: Hello human
      - {operator: release, expect: {owner: survey, node: question, variables: {answer: null}}}
      - {user: Fine, expect: {variables: {answer: Fine}}}

  - name: a conversation that no human has cannot be released
    start: desk
    steps:
      - {operator: release, expect: {refused: true}}
