scenarios:
  - name: a gated call waits, and then runs once with its exact arguments
    start: cashier
    tools: {charge: {result: charged thirty}}
    steps:
      - &charge
        user: Charge me
        model: [call: {charge: {amount: 30}}]
        expect: {says: ["Charge 30?"], called: []}
      - restart: true
      - user: "yes"
        model: [{sees: charged thirty, say: Paid.}]
        expect: {says: [Paid.], called: [charge: {amount: 30}]}
      - user: "yes"
        model: [{sees: charged thirty, say: Already paid.}]
        expect: {called: []}

  - name: a declined call never runs, and the agent is told
    start: cashier
    steps:
      - *charge
      - user: make it 20 instead
        model: [{sees: [declined, make it 20 instead], say: Not charged.}]
        expect: {says: [Not charged.], called: []}

  - name: an operator's approval runs a held call
    start: cashier
    tools: {wire: {result: wired}}
    steps:
      - &wire {user: Wire it, model: [call: {wire: {amount: 900}}], expect: {called: []}}
      - {user: "yes", expect: {called: []}}
      - {operator: approve, model: [{sees: wired, say: Sent.}], expect: {called: [wire: {amount: 900}]}}

  - name: a call that an operator rejects never runs
    start: cashier
    steps:
      - *wire
      - {operator: reject, model: [say: Not sent.], expect: {says: [Not sent.], called: []}}

  - name: an approval must name its gate when several wait
    start: cashier
    tools: {wire: {result: wired}}
    steps:
      - user: Wire both
        model: [call: [wire: {amount: 1}, wire: {amount: 2}]]
      - {operator: approve, expect: {refused: true, called: []}}

  - name: a call node waits at its tool's gate
    start: gated_call
    tools: {charge: {result: ok}}
    steps:
      - {user: Pay, expect: {says: ["Charge 30?"], status: awaiting_confirmation, called: []}}
      - {user: "yes", expect: {called: [charge: {amount: 30}], outcome: paid}}

  - name: a declined call is a tool error at a call node
    start: gated_call
    steps:
      - user: Pay
      - {user: "no", expect: {called: [], outcome: unpaid, result: refused}}
