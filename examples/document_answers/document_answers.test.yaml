scenarios:
  - name: the model answers from the passage, and the flow names the source
    tools: &found
      search_documents:
        result: {source: membership.md, text: A lost card is replaced for three euros.}
    steps:
      - user: I lost my card
        model:
          - {sees: replaced for three euros, say: A new one costs three euros.}
        expect:
          called: [search_documents: {question: I lost my card}]
          says: [A new one costs three euros., "Source: membership.md"]

  - name: without a model the passage is quoted
    tools: *found
    steps:
      - user: I lost my card
        model:
          - fail: error
        expect: {says: [A lost card is replaced for three euros., "Source: membership.md"]}

  - name: no model is asked about what the documents do not hold
    tools:
      search_documents: {result: null}
    steps:
      - user: Do you sell coffee?
        expect: {outcome: unknown}
