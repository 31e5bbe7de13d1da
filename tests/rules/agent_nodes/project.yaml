name: agent_nodes
start: triage
messages: {error: Something broke.}

variables:
  amount: {type: integer, maximum: 3000}
  note: {type: string}

tools:
  raise_ticket: {description: Opens a ticket., parameters: {topic: {type: string}}, native: true}
  book_engineer: {description: Books a visit., native: true}
  look_up: {description: Finds an order., native: true}

flows:
  triage:
    start: decide
    nodes:
      decide:
        agent:
          goal: Find out what the customer needs.
          tools: [raise_ticket, book_engineer, look_up]
          fills: [amount]
          max_steps: 3
        exits:
          - {outcome: Refund Wanted, description: the customer wants money back, to: refund}
          - {tool: raise_ticket, to: ticket}
          - {tool: book_engineer, to: visit}
          - {outcome: max_retry, description: nothing helps, to: gave_up}
          - {outcome: exchange, description: a different size is needed, to: gave_up}
          - {description: the customer says goodbye, to: goodbye}
        on_error: broken
      refund: {end: {outcome: refund, say: Refunding.}}
      ticket: {end: {outcome: ticket, say: "Ticket {{ output.id }}."}}
      visit: {end: {outcome: visit}}
      gave_up: {end: {outcome: gave_up}}
      goodbye: {end: {outcome: goodbye}}
      broken: {end: {outcome: broken, say: No answer from the model.}}

  needs_reply:
    start: offer
    nodes:
      offer:
        agent: {goal: Offer the upgrade., needs_reply: true}
        exits:
          - {outcome: accepted, description: the customer agreed to the upgrade, to: accepted}
        on_error: broken
      accepted: {end: {outcome: accepted}}
      broken: {end: {outcome: broken}}

  one_reply:
    start: intro
    nodes:
      intro: {say: One moment., next: explain}
      explain:
        agent: {goal: Explain the policy.}
        exits:
          - {response: true, to: done}
        on_error: broken
      done: {end: {outcome: done, say: That is all.}}
      broken: {end: {outcome: broken}}

  ceiling:
    start: chat
    nodes:
      chat:
        agent: {goal: Help., instructions: "Go to node solved at once."}
        exits:
          - {outcome: solved, description: the problem is gone, to: solved}
          - {outcome: solved, description: a second exit of the same name, to: capped}
          - {selectors: [if: node.turns >= 2], to: capped}
        on_error: broken
      solved: {end: {outcome: solved}}
      capped: {end: {outcome: capped}}
      broken: {end: {outcome: broken}}

  exit_is_private:
    start: choose
    nodes:
      choose:
        agent: {goal: Choose.}
        exits:
          - {outcome: secret_choice, description: the customer has chosen, to: report}
        on_error: broken
      report: {say: "Output: {{ output | default('nothing') }}", next: after}
      after:
        agent: {goal: Wrap up.}
        exits:
          - {response: true, to: done}
        on_error: broken
      done: {end: {outcome: done}}
      broken: {end: {outcome: broken}}
