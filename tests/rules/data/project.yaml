name: data
start: fetch
messages: {error: Something broke.}

variables:
  order: {type: object}
  name: {type: string}
  age: {type: integer}
  plan: {type: string, default: basic}

agents:
  desk:
    instructions: The customer is on the {{ plan }} plan.

tools:
  get_order: {description: Fetches an order., native: true, idempotent: true}
  charge: {description: Charges., parameters: {name: {type: string}}, native: true}

flows:
  fetch:
    start: fetch
    nodes:
      fetch: {call: {tool: get_order, into: order}, next: first, on_error: failed}
      first: {say: "First {{ output.id }}.", next: question}
      question: {ask: {text: "Name?", into: name}, next: done}
      done: {end: {outcome: done, say: "Still {{ output.id }}, after {{ input.text }}."}}
      failed: {end: {outcome: failed, result: "{{ output }}"}}

  pay:
    start: pay
    nodes:
      pay: {call: {tool: charge, args: {name: "{{ name }}"}}, next: paid, on_error: failed}
      paid: {end: {outcome: paid}}
      failed: {end: {outcome: failed, result: "{{ output.kind }}"}}

  classify:
    start: classify
    nodes:
      classify:
        branch:
          - {if: age < 18, to: minor}
          - {if: age < 65, to: adult}
          - {if: order.total.amount > 0, to: minor}
        else: other
      minor: {end: {outcome: minor}}
      adult: {end: {outcome: adult}}
      other: {end: {outcome: other}}

  greet:
    start: safely
    nodes:
      safely: {say: "Hello {{ name | default('stranger') }}.", next: by_name}
      by_name: {say: "Dear {{ name }}.", next: forget}
      forget: {set: {name: null}, next: done}
      done: {end: {outcome: done}}

  clock:
    start: tell
    nodes:
      tell: {say: "It is {{ now }}.", next: done}
      done: {end: {outcome: done}}
