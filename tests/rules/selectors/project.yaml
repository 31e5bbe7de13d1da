name: selectors
start: checkout
messages: {error: Something broke., cancel: [cancel]}

variables:
  amount: {type: integer}
  answer: {type: string}

tools:
  check_stock: {description: Checks the stock., native: true}

flows:
  checkout:
    start: help
    nodes:
      help:
        agent: {goal: Help with the checkout., fills: [amount], tools: [check_stock]}
        exits:
          - outcome: address_given
            description: the customer gave an address
            schema: {type: object, properties: {zip: {type: string, pattern: '^\d{5}$'}}, required: [zip]}
            to: address
          - outcome: pickup
            description: the customer will collect it
            schema: {type: object, properties: {shop: {enum: [North, South]}}, required: [shop]}
            to: pickup
          - {selectors: [text: '(?i)^stop\b', button: abort], to: stopped}
          - {selectors: [text: '(?i)stop', event: payment_failed], to: second}
          - {selectors: [if: amount > 1000], to: large}
          - {selectors: [css: .order-confirmed], to: confirmed}
          - selectors: [text: '(?i)^complaint']
            schema: {type: object, properties: {reason: {type: string}}, required: [reason]}
            to: complaint
        on_error: broken
      address: {end: {outcome: address, say: "To {{ output.zip }}."}}
      pickup: {end: {outcome: pickup, say: "At {{ output.shop }}."}}
      stopped: {end: {outcome: stopped}}
      second: {end: {outcome: second}}
      large: {end: {outcome: large}}
      confirmed: {end: {outcome: confirmed}}
      complaint: {end: {outcome: complaint, say: "Noted: {{ output.reason }}"}}
      broken: {end: {outcome: broken}}

  consumed_by_ask:
    start: question
    nodes:
      question: {ask: {text: "What is on the sign?", into: answer}, next: chat}
      chat: &chat
        agent: {goal: Chat.}
        exits:
          - {selectors: [text: '(?i)^stop$'], to: stopped}
        on_error: broken
      stopped: {end: {outcome: stopped}}
      broken: {end: {outcome: broken}}

  consumed_by_selector:
    start: first
    nodes:
      first:
        agent: {goal: Chat.}
        exits:
          - {selectors: [text: '(?i)^stop$'], to: chat}
        on_error: broken
      chat: *chat
      stopped: {end: {outcome: stopped}}
      broken: {end: {outcome: broken}}

  consumed_by_agent:
    start: first
    nodes:
      first:
        agent: {goal: Greet.}
        exits:
          - {response: true, to: chat}
        on_error: broken
      chat: *chat
      stopped: {end: {outcome: stopped}}
      broken: {end: {outcome: broken}}

  reads_page:
    start: guide
    nodes:
      guide:
        agent: {goal: Guide the customer., sees_page: true}
        exits:
          - {selectors: [css: "#done"], to: done}
        on_error: broken
      done: {end: {outcome: done}}
      broken: {end: {outcome: broken}}
