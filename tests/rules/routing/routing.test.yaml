scenarios:
  - name: an agent that is answering anyway routes without a call of its own
    steps:
      - user: Hello
        model: [{sees: [questions about a bill, booking a table], say: Hi.}]
        expect: {says: [Hi.]}

  - name: routing gives the message to an agent, and is no hop
    steps:
      - user: My bill is wrong
        model: [route: billing, {sees: [You handle bills., My bill is wrong], say: Billing here.}]
        expect: {says: [Billing here.], owner: billing, transfers: 0}

  - name: a message is routed at most once
    steps:
      - user: My bill is wrong
        model: [route: billing, {never_sees: booking a table, route: table, say: Billing here.}]
        expect: {says: [Billing here.], owner: billing}

  - name: a routed flow gives the conversation back to the agent that had it, and nothing runs
    start: billing
    steps:
      - {user: A table please, model: [route: table], expect: {says: ["How many guests?"], owner: table}}
      - {user: "4", expect: {says: [], outcome: booked, owner: billing, transfers: 0}}

  - name: a route that does not exist is ignored
    steps:
      - {user: Hello, model: [{route: nowhere, say: Hi.}], expect: {says: [Hi.], owner: desk}}

  - name: a valid answer is not routed
    start: table
    steps:
      - &table {user: A table please, expect: {says: ["How many guests?"]}}
      - {user: "4", expect: {outcome: booked}}

  - name: an answer that fits no trigger is asked for again
    start: table
    steps:
      - *table
      - {user: purple, model: [{}], expect: {says: [Not valid., "How many guests?"]}}

  - name: by default routing leaves the execution for good
    steps:
      - {user: A table please, model: [route: table]}
      - user: When are you open?
        model: [route: hours]
        expect: {says: [Nine to five.], owner: desk, node: null, transfers: 0}

  - name: routing out of an agent node takes no exit
    start: advice
    steps:
      - {user: Hello, model: [say: Hi.]}
      - user: My bill is wrong
        model: [route: billing, say: Billing here.]
        expect: {says: [Billing here.], owner: billing, status: left, outcome: null}

  - name: with interruption never there is no routing
    start: unbroken
    steps:
      - *table
      - {user: "When are you open?", expect: {says: [Not valid., "How many guests?"], owner: unbroken}}

  - name: with interruption resume the question comes back when the other flow ends
    start: resuming
    steps:
      - *table
      - &side_question
        user: When are you open?
        model: [route: hours]
        expect: {says: [Nine to five., "How many guests?"], owner: resuming, node: guests, transfers: 0}
      - {user: "4", expect: {outcome: booked}}

  - name: side questions use up no attempts
    start: resuming
    steps: [*table, *side_question, *side_question, *side_question, *side_question]

  - name: with interruption resume the question comes back when the other agent has replied
    start: resuming
    steps:
      - *table
      - user: My bill is wrong
        model: [route: billing, say: I have corrected it.]
        expect: {says: [I have corrected it., "How many guests?"], owner: resuming}

  - name: an interrupted flow waits for a flow that asks its own questions, across a restart
    start: resuming
    steps:
      - *table
      - {user: Another table too, model: [route: table], expect: {owner: table}}
      - restart: true
      - {user: "2", expect: {says: ["How many guests?"], owner: resuming}}

  - name: when two triggers fit equally the customer chooses with buttons
    steps:
      - user: About my table's bill
        model: [route: [billing, table]]
        expect: {says: ["Which one?"], owner: desk}
      - {user: "2", expect: {says: ["How many guests?"], owner: table}}
