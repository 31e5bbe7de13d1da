scenarios:
  - name: with a start_message the flow starts in the same turn, with the tool's arguments
    steps:
      - &book
        user: Book A1
        model: [call: {book: {order: A1}}]
        expect:
          says: [Over to booking., "First: start booking, A1, from desk.", "When?"]
          owner: booking
          called: [book: {order: A1}]

  - name: arguments and context come with the first input only, and the agent answers the transfer back at once
    steps:
      - *book
      - user: Monday
        model: [{sees: Monday, say: Back at the desk.}]
        expect:
          says: ["Second: no arguments, no context.", Back at the desk.]
          owner: desk
          status: completed
          transfers: 2

  - name: without a start_message the flow starts on the next message, which carries the arguments
    steps:
      - user: Book A1
        model: [call: {book_later: {order: A1}}]
        expect: {says: [Write when ready.], owner: booking, transfers: 1}
      - restart: true
      - {user: ready, expect: {says: ["First: ready, A1, from desk.", "When?"]}}

  - name: each transfer to a flow begins a fresh execution
    steps:
      - *book
      - user: Monday
        model: [call: {book: {order: A2}}]
        expect: {says_containing: ["First: start booking, A2"], node: question, transfers: 3}

  - name: only a new session resets the hop counter
    steps:
      - *book
      - {user: Monday, model: [say: Back.], expect: {transfers: 2}}
      - {advance: 23h, expect: {transfers: 2}}
      - restart: true
      - {user: Hello, model: [say: Hi.], expect: {transfers: 2}}
      - advance: 24h
      - {user: Hello, model: [say: Hi.], expect: {transfers: 0}}

  - name: a flow that a tool reached stays the owner after its end, and starts again without the context
    steps:
      - {user: Go, model: [call: {stay: {}}], expect: {owner: context, status: completed}}
      - {user: Hello, expect: {says: [Reported.], owner: context, result: no context, transfers: 1}}

  - name: a transfer shares the whole history unless told otherwise
    steps:
      - &small_talk {user: Hello, model: [say: Hi.]}
      - user: Go
        model: [call: {stay: {}}]
        expect:
          result:
            from: desk
            mode: full
            messages: [{role: customer, text: Hello}, {role: assistant, text: Hi.}, {role: customer, text: Go}]
            summary: null

  - name: with history none there is no handoff context
    steps:
      - {user: Go, model: [call: {book_privately: {}}], expect: {result: no context}}

  - name: with history last only the newest messages are shared
    steps:
      - *small_talk
      - user: Go
        model: [call: {book_briefly: {}}]
        expect:
          result:
            from: desk
            mode: last
            messages: [{role: assistant, text: Hi.}, {role: customer, text: Go}]
            summary: null

  - name: with history summary a model writes what is shared, and the customer does not get it
    steps:
      - user: Go
        model: [call: {book_with_summary: {}}, {sees: Go, say: The customer wants to go.}]
        expect:
          says: [Reported.]
          result: {from: desk, mode: summary, messages: [], summary: The customer wants to go.}

  - name: an argument that breaks a variable's schema is refused like any other write
    steps:
      - user: Store it
        model: [call: {store_order: {order: nonsense}}]
        expect: {outcome: refused, variables: {order: null}}

  - name: a start_message arrives consumed, and an agent node sees only what was shared
    steps:
      - user: My colour is teal
        model: [call: {self_service: {}}, {never_sees: teal, say: Node here.}]
        expect: {says: [Node here.], node: chat}

  - name: an agent node that routes to a flow leaves its own execution for good
    start: nested
    steps:
      - user: Book A1
        model: [call: {book: {order: A1}}]
        expect: {owner: booking, node: question, transfers: 1}
      - {user: Monday, model: [say: Desk here.], expect: {owner: desk, node: null}}

  - name: an agent that is handed a conversation sees all of it by default
    start: share_all
    steps:
      - user: Good morning
      - user: teal
        model: [{sees: [You handle bills., Good morning, teal], say: Billing here.}]
        expect: {says: [Billing here.], owner: billing, transfers: 1}

  - name: an agent that is handed no history never sees it, in later turns either
    start: share_nothing
    steps:
      - user: Good morning
      - {user: teal, model: [{never_sees: [Good morning, teal], say: Billing here.}]}
      - restart: true
      - {user: My bill, model: [{sees: [Billing here., My bill], never_sees: [Good morning, teal], say: Paid.}]}

  - name: an agent that is handed the last message sees no earlier one
    start: share_last
    steps:
      - user: Good morning
      - {user: teal, model: [{sees: teal, never_sees: [Good morning, Your colour], say: Billing here.}]}

  - name: an agent that is handed a summary sees it in place of the messages
    start: share_summary
    steps:
      - user: Good morning
      - user: teal
        model:
          - {sees: teal, say: They named a colour.}
          - {sees: They named a colour., never_sees: Good morning, say: Billing here.}
        expect: {says: [Billing here.]}

  - name: nothing is transferred while a human has the conversation
    steps:
      - *book
      - operator: take_over
      - {user: Monday, expect: {says: [], owner: human, transfers: 1}}
