scenarios:
  - name: an unclear request gets a question, and then a refund
    steps:
      - user: It's about my boots
        model:
          - say: Would you like a refund or another size?
        expect: {node: triage, status: waiting}
      - user: I want my money back
        model:
          - exit: refund
        expect: {says_containing: [return label], outcome: refund, status: completed}

  - name: an exchange asks for the size
    steps:
      - &too_small
        user: The boots are too small, can I swap them?
        model:
          - exit: exchange
        expect: {says: ["Which size would you like instead?"]}
      - user: "43"
        expect: {says: [Size 43 is on its way.], outcome: exchange, result: {size: 43}}

  - name: a size that is not stocked ends with a person
    steps:
      - *too_small
      - {user: "52", model: [{}], expect: {says: ["We stock 35 to 48. Which size?"]}}
      - {user: "51", model: [{}]}
      - {user: "50", model: [{}], expect: {owner: human}}

  - name: a filed claim takes the tool exit
    steps:
      - user: The sole came off after a week
        model:
          - call: {report_defect: {defect: the sole came off}}
        expect: {says_containing: [Your claim is filed], called: [report_defect], outcome: warranty}

  - name: other requests go to a person
    steps:
      - user: Can I speak to a person about my invoice?
        model:
          - exit: not_a_return
        expect: {owner: human}
      - operator: {say: Your invoice is on its way.}
        expect: {says: [Your invoice is on its way.]}
      - operator: release
        expect: {outcome: handled_by_person}

  - name: a conversation that goes nowhere ends with a person
    steps:
      - &unclear {user: hmm, model: [{say: "What can I do for you?"}], expect: {node: triage}}
      - *unclear
      - *unclear
      - *unclear
      - *unclear
      - {user: hmm, expect: {owner: human}}

  - name: a model that is down does not strand the customer
    steps:
      - user: I want my money back
        model:
          - fail: timeout
        expect: {says_containing: [not available], owner: human}
