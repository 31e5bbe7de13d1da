scenarios:
  - name: the outcome and the result come from the end node, and a lone expression keeps its type
    steps:
      - {user: Hello, expect: {outcome: null, result: null}}
      - user: "40"
        expect: {says: [Quoted 40.], status: completed, outcome: quoted, result: {price: 40, label: 40 euros}}

  - name: a result that fails its schema fails the execution
    steps:
      - user: Hello
      - {user: "400", expect: {says: [Something broke.], status: failed, outcome: null, result: null}}

  - name: the start flow stays the owner after its end, and the next message starts it again
    steps:
      - user: Hello
      - {user: "40", expect: {owner: quote, node: null}}
      - {user: Again, expect: {says: ["Price?"], status: waiting, outcome: null}}

  - name: a flow that is run gives its result to its caller as output
    start: caller
    steps:
      - {user: Hello, expect: {says: ["Price?"], owner: caller, node: ask_price, transfers: 0}}
      - restart: true
      - {user: "40", expect: {says: [Quoted 40., The quote was 40 euros.], outcome: done, result: null}}

  - name: a failure in a flow that is run takes the caller's on_error
    start: caller
    steps:
      - user: Hello
      - {user: "400", expect: {says: [No quote.], outcome: no_quote}}
