name: failures
start: unwired
messages: {error: Something broke.}
limits: {node_steps: 20, model_calls: 3}

variables:
  count: {type: integer}

agents:
  desk:
    instructions: You are the front desk.
    tools: [flaky]
    max_steps: 2

tools:
  flaky: {description: Often fails., native: true}

flows:
  unwired:
    start: try
    nodes:
      try: {call: {tool: flaky}, next: question}
      question: {ask: {text: "How many?", into: count, attempts: 1, timeout: 1m}, next: done}
      done: {end: {outcome: done}}

  caught:
    start: try
    on_error: rescued
    nodes:
      try: {call: {tool: flaky}, next: question}
      question: {ask: {text: "How many?", into: count, attempts: 1, timeout: 1m}, next: own}
      own: {call: {tool: flaky}, next: done, on_error: own_way}
      done: {end: {outcome: done}}
      own_way: {end: {outcome: own_way}}
      rescued: {end: {outcome: rescued}}

  endless:
    start: spin
    on_error: rescued
    nodes:
      spin: {branch: [{if: count == 1, to: spin}], else: rescued}
      rescued: {end: {outcome: rescued}}

  chatter:
    start: talk
    nodes:
      talk:
        agent: {goal: Talk.}
        exits:
          - {response: true, to: talk}
        on_error: rescued
      rescued: {end: {outcome: rescued}}
