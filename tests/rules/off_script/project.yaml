name: off_script
start: desk
messages:
  error: Something broke.
  cancelled: Cancelled.
  handover: A person will help.
  repeat: [say again]
  cancel: [forget it]
  human: [real person]

variables:
  name: {type: string}

agents:
  desk:
    instructions: You are the front desk.
    tools: [sign_up]

tools:
  sign_up: {description: Signs up., route_to_flow: {flow: plain, start_message: go}}

flows:
  plain:
    start: name
    nodes:
      name: {ask: {text: "Your name?", into: name, attempts: 1}, next: done}
      done: {end: {outcome: done}}

  wired: &wired
    start: name
    on_cancel: stopped
    on_human: person
    nodes:
      name: {ask: {text: "Your name?", into: name, attempts: 1}, next: done}
      done: {end: {outcome: done}}
      stopped: {end: {outcome: stopped}}
      person: {handover: {queue: support}, next: done}

  unbroken:
    <<: *wired
    interruption: never

  own_words:
    start: name
    nodes:
      name:
        ask: {text: "Which song?", into: name, buttons: [Forget it, Yesterday]}
        exits:
          - {selectors: [text: '^say again$'], to: selected}
        next: done
      done: {end: {outcome: done}}
      selected: {end: {outcome: selected}}
