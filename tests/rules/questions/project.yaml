name: questions
start: count
messages: {error: Something broke., invalid_answer: Not valid., stale_button: That button is old.}

constants:
  shops: [{id: n, label: North}, {id: s, label: South}]

variables:
  count: {type: integer, minimum: 1, maximum: 5000}
  price: {type: number}
  agreed: {type: boolean}
  day: {type: string, format: date}
  size: {enum: [s, m, l]}
  shop: {type: string}
  note: {type: string}
  language: {type: string}

flows:
  count:
    start: ask
    nodes:
      ask:
        ask: {text: "How many?", into: count, retry: A number please., attempts: 2, timeout: 10m}
        exits:
          - {selectors: [text: '^13$'], to: unlucky}
        next: done
        on_give_up: gave_up
        on_timeout: timed_out
      done: {end: {outcome: done}}
      unlucky: {end: {outcome: unlucky}}
      gave_up: {end: {outcome: gave_up}}
      timed_out: {end: {outcome: timed_out}}

  price:
    start: ask
    nodes:
      ask: {ask: {text: "Price?", into: price}, next: done}
      done: {end: {outcome: done}}

  agree:
    start: ask
    nodes:
      ask: {ask: {text: {en: "Agreed?", de: "Einverstanden?"}, into: agreed}, next: done}
      done: {end: {outcome: done}}

  day:
    start: ask
    nodes:
      ask: {ask: {text: "Which day?", into: day}, next: done}
      done: {end: {outcome: done}}

  size:
    start: ask
    nodes:
      ask:
        ask:
          text: Which size?
          into: size
          buttons: [{id: s, label: Small}, {id: m, label: Medium}, {id: l, label: Large}]
        next: note
      note: {ask: {text: "Any notes?", into: note}, next: done}
      done: {end: {outcome: done, say: "Noted: {{ note }}"}}

  shop:
    start: ask
    nodes:
      ask: {ask: {text: "Which shop?", into: shop, buttons: "{{ shops }}"}, next: done}
      done: {end: {outcome: done}}
