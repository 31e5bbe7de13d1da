scenarios:
  - name: a failure with no way out tells the customer and ends the session, so that nobody is trapped
    variables: {count: 5}
    steps:
      - user: Hello
        tools: {flaky: {error: It is down.}}
        expect: {says: [Something broke.], status: failed}
      - user: Hello again
        tools: {flaky: {result: ok}}
        expect: {says: ["How many?"], variables: {count: null}}

  - name: a timeout with no way out fails the execution
    tools: {flaky: {result: ok}}
    steps:
      - user: Hello
      - {advance: 1m, expect: {says: [Something broke.], status: failed}}

  - name: a failing node takes the flow's on_error
    start: caught
    tools: {flaky: {error: It is down.}}
    steps: [{user: Hello, expect: {says: [], outcome: rescued}}]

  - name: a question that gives up takes the flow's on_error
    start: caught
    tools: {flaky: {result: ok}}
    steps: [user: Hello, {user: lots, expect: {outcome: rescued}}]

  - name: a question that times out takes the flow's on_error
    start: caught
    tools: {flaky: {result: ok}}
    steps: [user: Hello, {advance: 1m, expect: {outcome: rescued}}]

  - name: a node's own on_error comes before the flow's
    start: caught
    tools: {flaky: {result: ok}}
    steps:
      - user: Hello
      - {user: "2", tools: {flaky: {error: It is down.}}, expect: {outcome: own_way}}

  - name: using up node_steps fails the execution, whatever on_error says
    start: endless
    variables: {count: 1}
    steps: [{user: Hello, expect: {says: [Something broke.], status: failed}}]

  - name: using up model_calls fails the execution, whatever on_error says
    start: chatter
    steps:
      - user: Hello
        model: [say: One., say: Two., say: Three.]
        expect: {says: [One., Two., Three., Something broke.], status: failed}

  - name: an agent that owns the conversation and fails says so and stays
    start: desk
    variables: {count: 5}
    steps:
      - {user: Hello, model: [fail: error], expect: {says: [Something broke.], owner: desk}}
      - {user: Again, model: [{sees: Hello, say: Hi.}], expect: {says: [Hi.], variables: {count: 5}}}

  - name: an agent that uses up its steps says so and stays
    start: desk
    tools: {flaky: {error: It is down.}}
    steps:
      - user: Hello
        model: [call: {flaky: {}}, call: {flaky: {}}]
        expect: {says: [Something broke.], owner: desk}

  - name: a model that only answers blank sends no blank message and does not stall
    start: desk
    steps:
      - {user: Hello, model: [say: " ", say: ""], expect: {says: [Something broke.]}}
