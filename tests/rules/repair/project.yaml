# These scenarios also measure a real model: turnwise test tests/rules/repair --live
name: repair
start: transfer
repair: true
models:
  default: {temperature: 0}
messages:
  error: Something broke.
  invalid_answer: Not valid.
  corrected: Corrected.
  correction_refused: Too late to change that.

variables:
  amount: {type: integer, minimum: 1, maximum: 3000, description: how much money to send}
  currency: {enum: [EUR, USD, GBP], description: the currency}
  speed: {enum: [standard, express], description: how fast the money is sent}
  recipient: {type: string, description: the first name of the person who gets the money}

tools:
  reserve: {description: Reserves the money., native: true}
  get_rate: {description: Reads today's rate., native: true, idempotent: true}

flows:
  transfer: &transfer
    interruption: resume
    start: amount
    nodes:
      amount: {ask: {text: "How much do you want to send?", into: amount}, next: check_amount}
      check_amount: {branch: [{if: amount > 1000, to: warn}], else: currency}
      warn: {say: Large transfers take a day longer., next: currency}
      currency: {ask: {text: "In which currency?", into: currency}, next: speed}
      speed:
        ask: {text: "Standard or express?", into: speed}
        next:
          to: sent
          require_confirmation: {text: "Send {{ amount }} {{ currency }}, {{ speed }}?", on_decline: amount}
      sent: {end: {outcome: sent}}

  strict:
    <<: *transfer
    repair: false
    interruption: never

  reserving:
    start: amount
    nodes:
      amount: {ask: {text: "How much do you want to send?", into: amount}, next: reserve}
      reserve: {call: {tool: reserve}, next: speed}
      speed: {ask: {text: "Standard or express?", into: speed}, next: sent}
      sent: {end: {outcome: sent}}

  quoting:
    start: amount
    nodes:
      amount: {ask: {text: "How much do you want to send?", into: amount}, next: rate}
      rate: {call: {tool: get_rate}, next: speed}
      speed: {ask: {text: "Standard or express?", into: speed}, next: sent}
      sent: {end: {outcome: sent}}

  naming:
    start: recipient
    nodes:
      recipient: {ask: {text: "Who gets the money?", into: recipient, understand: true}, next: done}
      done: {end: {outcome: named}}

  fees:
    trigger: the customer asks about fees or what a transfer costs
    start: tell
    nodes:
      tell: {say: Each transfer costs one euro., next: done}
      done: {end: {outcome: told}}
