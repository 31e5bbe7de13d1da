name: routing
start: desk
messages: {error: Something broke., invalid_answer: Not valid., which_one: "Which one?"}

variables:
  guests: {type: integer}
  open: {type: boolean, default: false}

agents:
  desk:
    instructions: You are the front desk.
    tools: [night_bell, enter_club]
  billing:
    instructions: You handle bills.
    trigger: questions about a bill
  night_porter:
    instructions: You work nights.
    trigger: questions about the night shift
    if: open

tools:
  night_bell: {description: Rings the night bell., native: true, if: open}
  enter_club: {description: Opens the club door., route_to_flow: {flow: club, start_message: go}}

flows:
  hours:
    trigger: questions about opening hours
    start: tell
    nodes:
      tell: {say: Nine to five., next: done}
      done: {end: {outcome: told}}

  table:
    trigger: booking a table
    start: guests
    nodes: &questions
      guests: {ask: {text: "How many guests?", into: guests}, next: done}
      done: {end: {outcome: booked}}

  resuming: {interruption: resume, start: guests, nodes: *questions}
  unbroken: {interruption: never, start: guests, nodes: *questions}
  club: {if: open, start: guests, nodes: *questions}

  advice:
    start: talk
    nodes:
      talk:
        agent: {goal: Give advice.}
        exits:
          - {outcome: helped, description: the customer is satisfied, to: done}
        on_error: broken
      done: {end: {outcome: helped, say: Glad to help.}}
      broken: {end: {outcome: broken}}

  to_porter:
    start: go
    nodes:
      go: {transfer: {to: night_porter}}

  rings_bell:
    start: ring
    nodes:
      ring: {call: {tool: night_bell}, next: rung, on_error: silent}
      rung: {end: {outcome: rung}}
      silent: {end: {outcome: silent}}
