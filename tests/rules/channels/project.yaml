name: channels
start: desk
messages: {error: Something broke.}

agents:
  desk:
    instructions: You answer the phone.
    tools: [book, look_up, hang_up, put_through]

tools:
  book:
    description: Books.
    parameters: {order: {type: string}}
    route_to_flow: {flow: booking, handoff_message: Over to booking., start_message: start booking}
  look_up: {description: Looks up., run_flow: lookup}
  hang_up: {description: Ends the call., call_control: hang_up}
  put_through: {description: Puts the call through., call_control: {transfer: "+15550100"}}

flows:
  booking:
    start: first
    nodes:
      first: {say: "Booking {{ input.data.toolArgs.order }} after: {{ input.text }}", next: done}
      done: {end: {outcome: done}}
  lookup:
    kind: tool
    start: tell
    nodes:
      tell: {say: Looking., next: answer}
      answer: {result: it has shipped}
  voice_node:
    start: talk
    nodes:
      talk:
        agent: {goal: Talk., tools: [hang_up, put_through]}
        exits:
          - {outcome: finished, description: all is said, to: after}
        on_error: broken
      after: {end: {outcome: after, say: The flow went on.}}
      broken: {end: {outcome: broken}}
  voice_call:
    start: bye
    nodes:
      bye: {say: Goodbye., next: drop}
      drop: {call: {tool: hang_up}, next: after}
      after: {end: {outcome: after, say: The flow went on.}}
