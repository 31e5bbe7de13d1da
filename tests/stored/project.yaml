# What the stored files beside this one were made with. It is kept in them, too.
name: stored
start: desk
variables:
  card: {type: string, sensitive: true}
  day: {type: string}
agents:
  desk:
    instructions: Help.
    tools: [book, refund, hours, escalate]
tools:
  book: {description: Books a visit., route_to_flow: {flow: booking, start_message: book}}
  escalate: {description: Fetches a person., route_to_flow: {flow: escalation, start_message: help}}
  hours: {description: Tells the opening hours., run_flow: opening_hours}
  refund: {description: Refunds the order., native: true, require_confirmation: {by: operator, timeout: 12h}}
flows:
  opening_hours:
    kind: tool
    start: tell
    nodes:
      tell: {result: Nine to five.}
  booking:
    start: ask_card
    nodes:
      ask_card: {ask: {text: Which card?, into: card}, next: ask_day}
      ask_day: {ask: {text: Which day?, into: day, buttons: [Monday, Friday]}, next: pause}
      pause: {wait: {for: 1h}, next: done}
      done: {end: {say: "See you on {{ day }}."}}
  escalation:
    start: person
    nodes:
      person: {handover: {queue: billing, note: Asked for a person.}, next: done}
      done: {end: {say: Goodbye.}}
