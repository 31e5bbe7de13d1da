scenarios:
  - name: a valid answer needs no model
    steps:
      - &begin {user: I want to send money, expect: {says: ["How much do you want to send?"]}}
      - &amount {user: "200", expect: {says: ["In which currency?"]}}

  - name: the answer is read out of a sentence
    steps:
      - *begin
      - user: let's say two hundred and fifty
        model: [{sees: [How much do you want to send, two hundred and fifty], set: {amount: 250}}]
        expect: {variables: {amount: 250}, node: currency}

  - name: a choice is read out of other words
    steps:
      - *begin
      - *amount
      - user: British pounds, please
        model: [set: {currency: GBP}]
        expect: {variables: {amount: 200, currency: GBP}, node: speed}

  - name: with understand even a valid answer is read by the model
    start: naming
    steps:
      - user: I want to send money
      - user: it is for my sister Maria
        model: [set: {recipient: Maria}]
        expect: {variables: {recipient: Maria}, outcome: named}

  - name: an answer that holds no value is asked for again
    steps:
      - *begin
      - user: hmm, let me think
        model: [{}]
        expect: {says: [Not valid., "How much do you want to send?"], variables: {amount: null}}

  - name: a proposed value is validated like any other
    steps:
      - *begin
      - user: nine thousand
        model: [set: {amount: 9000}]
        expect: {variables: {amount: null}, node: amount}

  - name: a flow can turn repair off
    start: strict
    steps:
      - *begin
      - {user: two hundred and fifty or so, expect: {variables: {amount: null}, node: amount}}

  - name: questions that were answered ahead are skipped, and the confirmation is not
    steps:
      - *begin
      - &all_at_once
        user: 300 US dollars by express, and yes, I confirm
        model: [set: {amount: 300, currency: USD, speed: express}]
        expect: {says: ["Send 300 USD, express?"], status: awaiting_confirmation}

  - name: a question that was answered ahead is skipped only once
    steps:
      - *begin
      - *all_at_once
      - {user: "no", expect: {node: amount}}
      - *amount

  - name: an answer to a later question is kept while the current one is asked again
    steps:
      - *begin
      - user: it has to be express
        model: [set: {speed: express}]
        expect: {node: amount, variables: {amount: null}}
      - restart: true
      - *amount
      - {user: EUR, expect: {says: ["Send 200 EUR, express?"]}}

  - name: the same model call routes a side question, and the question comes back
    steps:
      - *begin
      - user: what are your fees?
        model: [route: fees]
        expect: {says: [Each transfer costs one euro., "How much do you want to send?"], owner: transfer}

  - name: a correction is acknowledged, branches see it, and later answers are kept
    steps:
      - *begin
      - *amount
      - user: EUR
      - user: sorry, make the amount 2000
        model: [set: {amount: 2000}]
        expect:
          says: [Corrected., Large transfers take a day longer., "Standard or express?"]
          variables: {amount: 2000, currency: EUR}
      - {user: standard, expect: {says: ["Send 2000 EUR, standard?"]}}

  - name: one message can correct an earlier answer and give the current one
    steps:
      - *begin
      - *amount
      - user: in euros, and make it 400 instead
        model: [set: {currency: EUR, amount: 400}]
        expect: {says: [Corrected., "Standard or express?"], variables: {amount: 400, currency: EUR}}

  - name: an invalid correction leaves the earlier value
    steps:
      - *begin
      - *amount
      - user: make it 4000
        model: [set: {amount: 4000}]
        expect: {variables: {amount: 200}, node: currency}

  - name: a correction is refused once a tool that is not idempotent has run
    start: reserving
    tools: {reserve: {result: ok}}
    steps:
      - *begin
      - {user: "200", expect: {called: [reserve]}}
      - user: sorry, make the amount 500
        model: [set: {amount: 500}]
        expect: {says_containing: [Too late to change that.], variables: {amount: 200}, called: [], node: speed}

  - name: a correction runs an idempotent tool again
    start: quoting
    tools: {get_rate: {result: 1.1}}
    steps:
      - *begin
      - {user: "200", expect: {called: [get_rate]}}
      - user: sorry, make the amount 500
        model: [set: {amount: 500}]
        expect: {variables: {amount: 500}, called: [get_rate], node: speed}

  - name: the model cannot write a variable that this flow does not ask for
    steps:
      - *begin
      - user: send 100 to Maria
        model: [set: {amount: 100, recipient: Maria}]
        expect: {variables: {amount: 100, recipient: null}}

  - name: repeating an earlier answer is no correction
    steps:
      - *begin
      - *amount
      - user: the 200 are in euros
        model: [set: {amount: 200, currency: EUR}]
        expect: {says: ["Standard or express?"]}

  - name: what the model says while it repairs is not sent
    steps:
      - *begin
      - user: about fifty
        model: [{set: {amount: 50}, say: I have sent the money!}]
        expect: {says: ["In which currency?"]}
