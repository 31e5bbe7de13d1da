name: confirmations
start: customer_gate
messages:
  error: Something broke.
  confirm: Are you sure?
  cancelled: Cancelled.
  timed_out: Too late.
  waiting: Still waiting.
  stale_button: That button is old.

agents:
  cashier:
    instructions: Take payments.
    tools: [charge, wire]

tools:
  charge:
    description: Charges the card.
    parameters: {amount: {type: integer}}
    native: true
    require_confirmation: {text: "Charge {{ args.amount }}?"}
  wire:
    description: Wires money.
    parameters: {amount: {type: integer}}
    native: true
    require_confirmation: {by: operator}

flows:
  customer_gate:
    start: offer
    nodes:
      offer: {say: Here is the offer., next: {to: done, require_confirmation: true}}
      done: {end: {outcome: done, say: Done.}}

  operator_gate:
    start: offer
    nodes:
      offer:
        say: Here is the offer.
        next: {to: done, require_confirmation: {by: operator, text: "For staff: allow it?", timeout: 10m}}
      done: {end: {outcome: done, say: Done.}}

  gated_exit:
    start: agree
    nodes:
      agree:
        agent: {goal: Agree on a day.}
        exits:
          - outcome: agreed
            description: a day was agreed
            schema: {type: object, properties: {day: {type: string}}, required: [day]}
            to: booked
            require_confirmation: {text: "Book {{ output.day }}?", on_decline: declined}
          - {selectors: [text: '(?i)^stop$', event: shop_closed], to: stopped}
        on_error: broken
      booked: {end: {outcome: booked, say: "Booked {{ output.day }}."}}
      declined:
        agent: {goal: Find out why.}
        exits:
          - {selectors: [text: '(?i)^stop$'], to: stopped_later}
        on_error: broken
      stopped: {end: {outcome: stopped}}
      stopped_later: {end: {outcome: stopped_later}}
      broken: {end: {outcome: broken}}

  gated_call:
    start: pay
    nodes:
      pay: {call: {tool: charge, args: {amount: 30}}, next: paid, on_error: unpaid}
      paid: {end: {outcome: paid}}
      unpaid: {end: {outcome: unpaid, result: "{{ output.kind }}"}}
