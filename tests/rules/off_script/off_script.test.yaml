scenarios:
  - name: asking for the question again repeats it and uses no attempt
    start: plain
    steps:
      - user: Hello
      - &again {user: "Say again!", expect: {says: ["Your name?"], variables: {name: null}}}
      - *again
      - {user: Ada, expect: {variables: {name: Ada}}}

  - name: only a whole message counts
    start: plain
    steps:
      - user: Hello
      - {user: never forget it, expect: {variables: {name: never forget it}}}

  - name: cancelling takes on_cancel
    start: wired
    steps:
      - user: Hello
      - {user: Forget it., expect: {outcome: stopped, variables: {name: null}}}

  - name: without on_cancel the execution is cancelled, and the next message goes to start
    steps:
      - {user: Sign me up, model: [call: {sign_up: {}}], expect: {owner: plain}}
      - {user: forget it, expect: {says: [Cancelled.], status: cancelled}}
      - {user: Hello, model: [say: Hi.], expect: {says: [Hi.], owner: desk}}

  - name: asking for a person takes on_human
    start: wired
    steps:
      - user: Hello
      - {user: real person, expect: {says: [A person will help.], owner: human, variables: {name: null}}}

  - name: without on_human those words are an answer like any other
    start: plain
    steps:
      - user: Hello
      - {user: real person, expect: {variables: {name: real person}}}

  - name: with interruption never the question can be repeated but not cancelled
    start: unbroken
    steps:
      - user: Hello
      - *again
      - {user: forget it, expect: {outcome: done}}

  - name: with interruption never there is no way to a person
    start: unbroken
    steps:
      - user: Hello
      - {user: real person, expect: {outcome: done}}

  - name: a question's selectors come before these words
    start: own_words
    steps:
      - user: Hello
      - {user: say again, expect: {outcome: selected}}

  - name: a question's buttons come before these words
    start: own_words
    steps:
      - user: Hello
      - {user: forget it, expect: {outcome: done, variables: {name: Forget it}}}
