# An agent node as a router: it talks until it can choose an outcome, and the flow does the rest. It also has a
# tool exit, a ceiling on its turns, and a way out for when the model fails:
#
#     turnwise chat examples/returns --trace
#
# Try "I want my money back for the boots", "They are too small" or "The sole came off". With no model set, the
# conversation takes `on_error` to a person, whom you can play with /say and /release.
name: returns
start: returns
repair: true

variables:
  size: {type: integer, minimum: 35, maximum: 48, description: the shoe size that the customer wants}

tools:
  report_defect:
    description: Files a warranty claim for shoes that are broken or faulty.
    parameters:
      defect: {type: string, description: what is wrong with them}
    run_flow: file_claim

flows:
  returns:
    start: triage
    nodes:
      triage:
        agent:
          goal: Find out what the customer wants done about the shoes that they bought.
          instructions: >-
            Ask one short question if it is unclear. Report a defect when the shoes are faulty.
            Finish on not_a_return when the customer needs something else, or asks for a person.
          tools: [report_defect]
        exits:
          - outcome: refund
            description: the customer wants their money back
            to: send_label
          - outcome: exchange
            description: the shoes do not fit, and the customer wants another size
            to: ask_size
          - outcome: not_a_return
            description: the request is about something else, or only a person can help
            to: person
          - tool: report_defect
            to: claim_filed
          - selectors:
              - if: node.turns > 4
            to: person
        on_error: apologise
      send_label:
        end: {outcome: refund, say: "We have emailed you a return label, and refund you when the parcel arrives."}
      ask_size:
        ask: {text: "Which size would you like instead?", into: size, retry: "We stock 35 to 48. Which size?"}
        next: exchanged
        on_give_up: person
      exchanged:
        end: {outcome: exchange, say: "Size {{ size }} is on its way.", result: {size: "{{ size }}"}}
      claim_filed:
        end: {outcome: warranty, say: "{{ output }} We will send you a new pair."}
      apologise:
        say: Sorry, our assistant is not available.
        next: person
      person:
        handover: {queue: returns}
        next: helped
      helped:
        end: {outcome: handled_by_person}

  # Stands in for a warranty system. An `http` tool would take the place of `run_flow` above.
  file_claim:
    kind: tool
    start: filed
    nodes:
      filed:
        result: "Your claim is filed: {{ input.data.toolArgs.defect }}."
