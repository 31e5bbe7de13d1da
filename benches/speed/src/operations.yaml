# An agent that can call a tool flow, and hand over to a flow that hands back or to a person.
name: desk
start: desk
limits: {transfers: 100000}
agents:
  desk:
    instructions: Help.
    tools: [look_up, visit, escalate]
tools:
  look_up: {description: Looks it up., run_flow: look_up_flow}
  visit: {description: Visits a flow., route_to_flow: {flow: visit_flow, start_message: visit}}
  escalate: {description: Fetches a person., route_to_flow: {flow: escalate_flow, start_message: escalate}}
flows:
  look_up_flow:
    kind: tool
    start: found
    nodes:
      found: {result: It is on its way.}
  visit_flow:
    start: greet
    nodes:
      greet: {say: This is the flow., next: back}
      back: {transfer: {to: desk}}
  escalate_flow:
    start: person
    nodes:
      person: {handover: {queue: billing}, next: done}
      done: {end: {}}
