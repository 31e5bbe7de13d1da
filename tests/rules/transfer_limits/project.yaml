name: transfer_limits
start: desk
messages: {error: Something broke.}
limits: {transfers: 3, transfer_messages: 3, transfer_bytes: 400}

agents:
  desk:
    instructions: You are the front desk.
    tools: [bounce, bounce_loudly, report, report_summary]

tools:
  bounce:
    description: Goes to a flow that comes straight back.
    route_to_flow: {flow: bounce_back, start_message: go}
  bounce_loudly:
    description: Goes to a flow that speaks and comes back.
    route_to_flow: {flow: speak_and_bounce, handoff_message: Moving you., start_message: go}
  report:
    description: Goes to a flow that reports what was shared.
    parameters: {note: {type: string, default: ""}}
    route_to_flow: {flow: report_shared, handoff_message: Moving you., start_message: go}
  report_summary:
    description: The same, with a summary.
    route_to_flow: {flow: report_shared, handoff_message: Moving you., start_message: go, history: summary}

flows:
  bounce_back:
    start: back
    nodes:
      back: {transfer: {to: desk}}
  speak_and_bounce:
    start: speak
    nodes:
      speak: {say: Flow here., next: back}
      back: {transfer: {to: desk}}
  enter_by_flow:
    start: back
    nodes:
      back: {transfer: {to: desk}}
  report_shared:
    start: report
    nodes:
      report: {say: Reported., next: done}
      done: {end: {result: "{{ input.data.handoffContext.messages | map(attribute='text') | list }}"}}
