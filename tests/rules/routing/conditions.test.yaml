scenarios:
  - name: while its condition is false, nothing is offered
    steps:
      - user: Hello
        model: [{never_sees: [the night shift, Rings the night bell., Opens the club door.], say: Hi.}]

  - name: once its condition is true, it is offered
    variables: {open: true}
    steps:
      - user: Hello
        model: [{sees: [the night shift, Rings the night bell., Opens the club door.], say: Hi.}]

  - name: an agent whose condition is false is not routed to
    steps:
      - {user: Nights, model: [{route: night_porter, say: Hi.}], expect: {owner: desk}}

  - name: an agent whose condition is false is not transferred to
    start: to_porter
    steps:
      - {user: Hello, expect: {says: [Something broke.], owner: to_porter, transfers: 0}}

  - name: a flow whose condition is false is not transferred to
    steps:
      - {user: Let me in, model: [call: {enter_club: {}}, say: It is closed.], expect: {owner: desk, transfers: 0}}

  - name: a tool whose condition is false does not run for an agent
    steps:
      - {user: Ring it, model: [call: {night_bell: {}}, say: I cannot.], expect: {called: []}}

  - name: a tool whose condition is false does not run for a call node
    start: rings_bell
    steps:
      - {user: Ring it, expect: {called: [], outcome: silent}}
