name: transfers
start: desk
messages: {error: Something broke., handover: A person will help.}

variables:
  answer: {type: string}
  order: {type: string, pattern: '^A\d+$'}

agents:
  desk:
    instructions: You are the front desk.
    tools: [book, book_later, book_privately, book_briefly, book_with_summary, stay, store_order, self_service]
  billing:
    instructions: You handle bills.

tools:
  book:
    description: Books.
    parameters: {order: {type: string}}
    route_to_flow: {flow: booking, handoff_message: Over to booking., start_message: start booking}
  book_later:
    description: Books on the next message.
    parameters: {order: {type: string}}
    route_to_flow: {flow: booking, handoff_message: Write when ready.}
  book_privately:
    description: Books and shares nothing.
    route_to_flow: {flow: context, start_message: go, history: none}
  book_briefly:
    description: Books and shares two messages.
    route_to_flow: {flow: context, start_message: go, history: {last: 2}}
  book_with_summary:
    description: Books and shares a summary.
    route_to_flow: {flow: context, start_message: go, history: summary}
  stay:
    description: Goes to a flow that ends.
    route_to_flow: {flow: context, start_message: go}
  store_order:
    description: Stores an order.
    parameters: {order: {type: string}}
    route_to_flow: {flow: store, start_message: go}
  self_service:
    description: Goes to an agent node.
    route_to_flow: {flow: nested, start_message: stop, history: none}

flows:
  booking:
    start: first
    nodes:
      first:
        say: "First: {{ input.text }}, {{ input.data.toolArgs.order }}, from {{ input.data.handoffContext.from }}."
        next: question
      question: {ask: {text: "When?", into: answer}, next: second}
      second:
        say: >-
          Second: {{ input.data.toolArgs.order | default('no arguments') }},
          {{ input.data.handoffContext.from | default('no context') }}.
        next: back
      back: {transfer: {to: desk}}

  context:
    start: report
    nodes:
      report:
        say: Reported.
        next: done
      done:
        end: {outcome: done, result: "{{ input.data.handoffContext | default('no context') }}"}

  store:
    start: keep
    on_error: refused
    nodes:
      keep: {set: {order: "{{ input.data.toolArgs.order }}"}, next: kept}
      kept: {end: {outcome: kept}}
      refused: {end: {outcome: refused}}

  nested:
    start: chat
    nodes:
      chat:
        agent: {goal: Chat., tools: [book]}
        exits:
          - {selectors: [text: '^stop$', if: node.turns >= 3], to: stopped}
        on_error: broken
      stopped: {end: {outcome: stopped}}
      broken: {end: {outcome: broken}}

  share_all:
    start: question
    nodes:
      question: {ask: {text: "Your colour?", into: answer}, next: go}
      go: {transfer: {to: billing}}

  share_nothing:
    start: question
    nodes:
      question: {ask: {text: "Your colour?", into: answer}, next: go}
      go: {transfer: {to: billing, history: none}}

  share_last:
    start: question
    nodes:
      question: {ask: {text: "Your colour?", into: answer}, next: go}
      go: {transfer: {to: billing, history: {last: 1}}}

  share_summary:
    start: question
    nodes:
      question: {ask: {text: "Your colour?", into: answer}, next: go}
      go: {transfer: {to: billing, history: summary}}
