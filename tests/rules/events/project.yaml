name: events
start: desk
messages: {error: Something broke., waiting: Still waiting.}
limits: {session_timeout: 1h}

variables:
  answer: {type: string}
  nickname: {type: string, keep: true}

agents:
  desk:
    instructions: You are the front desk.
  billing:
    instructions: You handle bills.

flows:
  shipped:
    trigger: {event: order_shipped}
    start: tell
    nodes:
      tell: {say: "{{ input.event }}: {{ input.data.order }}", next: done}
      done: {end: {outcome: told}}

  survey:
    trigger: {event: survey_due}
    start: question
    nodes:
      question: {ask: {text: "How was it?", into: answer}, next: done}
      done: {end: {outcome: surveyed, say: Thanks.}}

  pause:
    start: pause
    nodes:
      pause: {wait: {for: 3h}, next: done}
      done: {end: {outcome: done, say: "Time is up, {{ answer }}."}}

  until:
    trigger: {event: remind_at}
    start: pause
    nodes:
      pause: {wait: {for: "{{ input.data.at }}"}, next: done}
      done: {end: {outcome: done, say: It is time.}}

  payment:
    start: pause
    nodes:
      pause: {wait: {event: paid, for: 30m}, next: paid, on_timeout: unpaid}
      paid: {end: {outcome: paid, say: "Received {{ input.data.amount }}."}}
      unpaid: {end: {outcome: unpaid}}

  checkout:
    start: question
    nodes:
      question: {ask: {text: "Where to?", into: answer}, next: pause}
      pause: {wait: {event: paid, for: 30m}, next: paid, on_timeout: unpaid}
      paid: {end: {outcome: paid, say: "Received {{ input.data.amount }}."}}
      unpaid: {end: {outcome: unpaid}}
