scenarios:
  - name: a tool flow's messages and writes last, and its agent stays the owner with no hop
    steps:
      - user: Count
        model: [call: {count_up: {}}, {sees: [Count, the count is 1], say: Done.}]
        expect: {says: [Counting 1., Done.], variables: {count: 1}, owner: desk, transfers: 0}

  - name: tool flows that are called together run one at a time
    tools: {backend: {result: {stock: 5}}}
    steps:
      - user: Twice
        model: [call: [backend_flow: {}, backend_flow: {}], {sees: [run 1, run 2], say: Done.}]
        expect: {variables: {count: 2}, called: [backend_flow, backend, backend_flow, backend]}

  - name: a tool flow gets no history unless its tool shares some
    steps:
      - {user: Teal, model: [call: {shared: {}}, {sees: shared <nothing>, say: Done.}]}
      - {user: Ochre, model: [call: {shared_last: {}}, {sees: shared <Ochre>, say: Done.}]}

  - name: calls past tool_flow_calls are tool errors until the customer writes again
    steps:
      - user: Count a lot
        model: [call: {count_up: {}}, call: {count_up: {}}, call: {count_up: {}}, say: Enough.]
        expect: {says: [Counting 1., Counting 2., Enough.], variables: {count: 2}}
      - user: Once more
        model: [call: {count_up: {}}, say: Done.]
        expect: {variables: {count: 3}}

  - name: an empty result gives the agent the fixed sentence
    steps:
      - user: Echo nothing
        model:
          - call: {echo: {text: ""}}
          - {sees: The flow finished without returning an answer., say: Nothing came back.}
        expect: {says: [Nothing came back.]}

  - name: an ending without a result gives the agent the fixed sentence
    steps:
      - user: Go
        model:
          - call: {no_result: {}}
          - {sees: The flow finished without returning an answer., say: Nothing came back.}
        expect: {says: [Working., Nothing came back.]}

  - name: a failure gives the agent the fixed sentence, and ends neither its turn nor the session
    variables: {count: 5}
    steps:
      - user: Go
        model:
          - call: {failing: {}}
          - {sees: The flow failed before returning an answer., say: That failed.}
        expect: {says: [That failed.], owner: desk, variables: {count: 5}}

  - name: a tool error inside a tool flow does not reach the agent
    tools: {backend: {error: database password rejected}}
    steps:
      - user: Go
        model:
          - call: {backend_flow: {}}
          - {sees: The flow failed before returning an answer., never_sees: password, say: That failed.}

  - name: a long result is cut between characters, with the mark inside the limit
    steps:
      # 96 characters of three bytes and the 11 bytes of the mark are the most that fit in 300.
      - user: Go
        model:
          - call: {echo: {text: 語, times: 200}}
          - sees: "語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語[truncated]"
            never_sees: "語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語"
            say: Done.

  - name: history takes no room from a result
    steps:
      - user: A message that is long enough to crowd a result of exactly the limit
        model:
          - call: {echo_with_history: {text: x, times: 300}}
          - {sees: xxxxxxxx, never_sees: "[truncated]", say: Done.}

  - name: an agent node in a tool flow replies once, and sees only what was shared
    steps:
      - user: My colour is teal
        model:
          - call: {think: {}}
          - {sees: Say something wise., never_sees: teal, say: Less is more.}
          - {sees: wisdom was shared, say: There you are.}
        expect: {says: [Less is more., There you are.], owner: desk}

  - name: a tool flow that is run on its own sends nothing at its result
    start: counter
    steps:
      - {user: Go, expect: {says: [Counting 1.]}}
