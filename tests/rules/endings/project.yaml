name: endings
start: quote
messages: {error: Something broke.}

variables:
  price: {type: integer}

flows:
  quote:
    start: ask_price
    nodes:
      ask_price: {ask: {text: "Price?", into: price}, next: quoted}
      quoted:
        end:
          outcome: quoted
          say: Quoted {{ price }}.
          result: {price: "{{ price }}", label: "{{ price }} euros"}
          schema: {type: object, properties: {price: {type: integer, maximum: 100}}, required: [price]}

  caller:
    start: get_quote
    nodes:
      get_quote: {run: quote, next: report, on_error: no_quote}
      report: {say: "The quote was {{ output.label }}.", next: done}
      done: {end: {outcome: done}}
      no_quote: {end: {outcome: no_quote, say: No quote.}}
