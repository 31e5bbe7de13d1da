name: sensitive
start: verify
repair: true
messages: {error: Something broke., invalid_answer: Not valid.}

variables:
  pin: {type: string, pattern: '^\d{4}$', sensitive: true}

agents:
  desk:
    instructions: The customer's PIN is {{ pin | default('unknown') }}.
    tools: [report, unlock_flow]
  billing:
    instructions: You handle bills.
    trigger: questions about a bill

tools:
  unlock: {description: Unlocks the card., parameters: {pin: {type: string}}, native: true}
  report: {description: Reports what is shared., route_to_flow: {flow: report_shared, start_message: go}}
  unlock_flow: {description: Tells the PIN., run_flow: tell_pin}

flows:
  verify:
    start: ask_pin
    nodes:
      ask_pin: {ask: {text: "Your PIN?", into: pin}, next: check}
      check: {branch: [{if: pin | length == 4 and pin != '0000', to: unlock}], else: wrong}
      unlock: {call: {tool: unlock, args: {pin: "{{ pin }}"}}, next: back}
      wrong: {end: {outcome: wrong}}
      back: {transfer: {to: desk}}

  report_shared:
    start: report
    nodes:
      report:
        branch:
          - {if: "'4417' in input.data.handoffContext | tojson", to: leaked}
        else: masked
      leaked: {end: {outcome: leaked}}
      masked: {end: {outcome: masked}}

  tell_pin:
    kind: tool
    start: answer
    nodes:
      answer: {result: "The PIN on file is {{ pin }}."}

  recite:
    start: ask_pin
    nodes:
      ask_pin:
        ask: {text: "Your PIN?", into: pin}
        next: {to: tell, require_confirmation: {text: "Go on?", on_decline: back}}
      tell: {end: {say: "Call 0800 about {{ pin }}."}}
      back: {transfer: {to: desk}}
