# Where two rules meet.
name: combinations
start: desk
repair: true
messages:
  error: Something broke.
  confirm: Are you sure?
  cancelled: Cancelled.
  corrected: Corrected.
  correction_refused: Too late.
  waiting: Still waiting.
  stale_button: That button is old.
  invalid_answer: Not valid.
  handover: A person will help.

variables:
  count: {type: integer, minimum: 1}
  size: {enum: [small, large]}
  colour: {enum: [red, blue]}
  pin: {type: string, pattern: '^\d{4}$', sensitive: true}
  card: {type: integer, sensitive: true}

agents:
  desk:
    instructions: You are the front desk.
    tools: [pay, order, order_later, guarded_order, look_up, hang_up]
    fills: [count]
  billing:
    instructions: You handle bills.
    trigger: questions about a bill

tools:
  pay: {description: Pays., parameters: {amount: {type: integer}}, native: true, require_confirmation: true}
  ship: {description: Ships., native: true}
  look_up: {description: Looks up., native: true, idempotent: true}
  hang_up: {description: Ends the call., call_control: hang_up}
  order: {description: Orders., route_to_flow: {flow: ordering, handoff_message: To ordering., start_message: go}}
  order_later: {description: Orders later., route_to_flow: {flow: ordering, handoff_message: Write when ready.}}
  guarded_order:
    description: Orders after a yes.
    require_confirmation: true
    route_to_flow: {flow: ordering, handoff_message: To ordering., start_message: go}

flows:
  ordering:
    interruption: resume
    start: count
    nodes:
      count: {ask: {text: "How many?", into: count, timeout: 10m}, next: size, on_timeout: late}
      size: {ask: {text: "Which size?", into: size, buttons: [small, large]}, next: by_size}
      by_size: {branch: [{if: size == 'large', to: colour}], else: confirm}
      colour: {ask: {text: "Which colour?", into: colour}, next: confirm}
      confirm: {say: "{{ count }} {{ size }}.", next: {to: done, require_confirmation: true}}
      done: {end: {outcome: ordered}}
      late: {end: {outcome: late, say: Too slow.}}

  two_gates:
    start: first
    nodes:
      first: {say: One., next: {to: second, require_confirmation: true}}
      second: {say: Two., next: {to: done, require_confirmation: true}}
      done: {end: {outcome: done}}

  shipping_in_a_subflow:
    start: count
    nodes:
      count: {ask: {text: "How many?", into: count}, next: ship}
      ship: {run: shipping, next: size}
      size: {ask: {text: "Which size?", into: size}, next: done}
      done: {end: {outcome: done}}

  shipping:
    start: ship
    nodes:
      ship: {call: {tool: ship}, next: done}
      done: {end: {outcome: done}}

  outer:
    start: inner
    on_cancel: stopped
    nodes:
      inner: {run: ordering, next: done}
      done: {end: {outcome: done}}
      stopped: {end: {outcome: stopped}}

  secrets:
    start: pin
    nodes:
      pin: {ask: {text: "PIN?", into: pin}, next: card}
      card: {ask: {text: "Card?", into: card}, next: count}
      count: {ask: {text: "How many for card {{ card }}?", into: count}, next: done}
      done: {end: {outcome: done, result: {card: "{{ card }}"}}}

  gated_node:
    start: talk
    nodes:
      talk:
        agent: {goal: Take the payment., tools: [pay]}
        exits:
          - {tool: pay, to: paid}
          - {selectors: [text: '^leave$'], to: left}
        on_error: left
      paid: {end: {outcome: paid}}
      left: {end: {outcome: left}}

  hours:
    trigger: questions about opening hours
    start: tell
    nodes:
      tell: {say: Nine to five., next: done}
      done: {end: {outcome: told}}

  complaint:
    trigger: a complaint
    start: person
    nodes:
      person: {handover: {queue: complaints}, next: done}
      done: {end: {outcome: heard}}

  shipped:
    trigger: {event: order_shipped}
    start: tell
    nodes:
      tell: {say: It has shipped., next: done}
      done: {end: {outcome: told}}
