scenarios:
  - name: output lasts across messages and questions, and into stores it
    tools: {get_order: {result: {id: 7}}}
    steps:
      - {user: Hello, expect: {says: [First 7., "Name?"], variables: {order: {id: 7}}}}
      - restart: true
      - {user: Ada, expect: {says: ["Still 7, after Ada."]}}

  - name: what a tool wrote is never rendered as a template
    tools: {get_order: {result: {id: "{{ plan }}"}}}
    steps:
      - {user: Hello, expect: {says: ["First {{ plan }}.", "Name?"]}}

  - name: a result that breaks its variable's schema takes on_error
    tools: {get_order: {result: not an object}}
    steps:
      - {user: Hello, expect: {outcome: failed, variables: {order: null}}}

  - name: after on_error the output describes the failure
    tools: {get_order: {error: {message: No such order., status: 404, body: {code: gone}}}}
    steps:
      - user: Hello
        expect: {result: {kind: refused, message: No such order., status: 404, body: {code: gone}}}

  - name: the timeout of a tool that is not idempotent leaves its outcome unknown, and is not repeated
    start: pay
    variables: {name: Ada}
    tools: {charge: {error: timeout}}
    steps:
      - {user: Pay, expect: {called: [charge], result: unknown}}

  - name: an unset value is an error in a tool request, and the tool does not run
    start: pay
    steps:
      - {user: Pay, expect: {called: [], outcome: failed}}

  - name: the first true arm of a branch wins
    start: classify
    variables: {age: 10}
    steps: [{user: Hello, expect: {outcome: minor}}]

  - name: a later arm counts when the first is false
    start: classify
    variables: {age: 40}
    steps: [{user: Hello, expect: {outcome: adult}}]

  - name: an unset value is false in a condition
    start: classify
    steps: [{user: Hello, expect: {outcome: other}}]

  - name: an unset value is an error in a message unless it has a default
    start: greet
    steps: [{user: Hello, expect: {says: [Hello stranger., Something broke.], status: failed}}]

  - name: writing null unsets
    start: greet
    variables: {name: Ada}
    steps: [{user: Hello, expect: {says: [Hello Ada., Dear Ada.], variables: {name: null}}}]

  - name: a model sees its rendered instructions and no other variable
    start: desk
    variables: {name: Zebedee}
    steps:
      - {user: Hello, model: [{sees: on the basic plan, never_sees: Zebedee, say: Hi.}]}

  - name: what a model wrote is never rendered as a template
    start: desk
    steps:
      - {user: Hello, model: [say: "{{ plan }}"], expect: {says: ["{{ plan }}"]}}

  - name: now is the time of the conversation
    start: clock
    now: 2030-05-06T07:00:00Z
    steps:
      - advance: 48h
      - {user: Hello, expect: {says_containing: [2030-05-08]}}
