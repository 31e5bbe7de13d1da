scenarios:
  - name: silence ends the session, and only variables marked keep outlive it
    variables: {answer: blue, nickname: Ada}
    steps:
      - {user: My secret is teal, model: [say: Hi.]}
      - advance: 1h
      - restart: true
      - user: Hello
        model: [{never_sees: teal, say: Hi.}]
        expect: {variables: {answer: null, nickname: Ada}}

  - name: each message puts the session's end off
    variables: {answer: blue}
    steps:
      - &hello {user: Hello, model: [say: Hi.], expect: {variables: {answer: blue}}}
      - advance: 50m
      - *hello
      - advance: 50m
      - *hello

  - name: a question of an expired session takes no answer
    steps:
      - event: survey_due
      - advance: 2h
      - {user: Fine, model: [say: Hi.], expect: {owner: desk, variables: {answer: null}}}

  - name: a session does not expire while a timer is pending, and the timer fires once
    start: pause
    variables: {answer: Ada}
    steps:
      - user: Hello
      - {advance: 2h, expect: {says: [], node: pause}}
      - restart: true
      - {advance: 1h, expect: {says: ["Time is up, Ada."]}}
      - restart: true
      - {advance: 3h, expect: {says: []}}

  - name: a reset ends the session and its timer
    start: pause
    variables: {answer: Ada, nickname: Ada}
    steps:
      - user: Hello
      - {operator: reset, expect: {node: null, variables: {answer: null, nickname: Ada}}}
      - {advance: 4h, expect: {says: []}}
