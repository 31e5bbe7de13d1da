name: tool_flows
start: desk
messages: {error: Something broke.}
limits: {tool_flow_calls: 2, transfer_bytes: 300}

variables:
  count: {type: integer, default: 0}

agents:
  desk:
    instructions: You are the front desk.
    tools: [count_up, echo, echo_with_history, shared, shared_last, no_result, failing, backend_flow, think]

tools:
  count_up: {description: Counts., run_flow: counter}
  echo: {description: Echoes., parameters: {text: {type: string}, times: {type: integer, default: 1}}, run_flow: repeat}
  echo_with_history:
    description: Echoes, with history.
    parameters: {text: {type: string}, times: {type: integer, default: 1}}
    run_flow: {flow: repeat, history: full}
  shared: {description: Reports what is shared., run_flow: report_shared}
  shared_last: {description: Reports what is shared., run_flow: {flow: report_shared, history: {last: 1}}}
  no_result: {description: Ends with no result., run_flow: just_ends}
  failing: {description: Fails., run_flow: fails}
  backend_flow: {description: Asks the backend., run_flow: calls_backend}
  think: {description: Asks an agent node., run_flow: thinks}
  backend: {description: The backend., native: true}

flows:
  counter:
    kind: tool
    start: add
    nodes:
      add: {set: {count: "{{ count + 1 }}"}, next: tell}
      tell: {say: "Counting {{ count }}.", next: answer}
      answer: {result: "the count is {{ count }}"}
  repeat:
    kind: tool
    start: answer
    nodes:
      answer: {result: "{{ input.data.toolArgs.text * input.data.toolArgs.times }}"}
  report_shared:
    kind: tool
    start: answer
    nodes:
      answer: {result: "shared <{{ input.data.handoffContext.messages[0].text | default('nothing') }}>"}
  just_ends:
    kind: tool
    start: tell
    nodes:
      tell: {say: Working., next: done}
      done: {end: {outcome: done}}
  fails:
    kind: tool
    start: bad_write
    nodes:
      bad_write: {set: {count: "{{ input.data.toolArgs }}"}, next: answer}
      answer: {result: unreachable}
  calls_backend:
    kind: tool
    start: before
    nodes:
      before: {set: {count: "{{ count + 1 }}"}, next: fetch}
      fetch: {call: {tool: backend}, next: answer}
      answer: {result: {stock: "{{ output.stock }}", run: "run {{ count }}"}}
  thinks:
    kind: tool
    start: think
    nodes:
      think:
        agent: {goal: Say something wise.}
        exits:
          - {response: true, to: answer}
        on_error: no_idea
      answer: {result: wisdom was shared}
      no_idea: {result: no idea}
