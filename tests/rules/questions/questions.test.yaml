scenarios:
  - name: a question is always asked, and takes only what comes after it
    variables: {count: 1}
    steps:
      - {user: "7", expect: {says: ["How many?"], variables: {count: 1}}}
      - {user: "8", expect: {variables: {count: 8}, outcome: done}}

  - name: a selector comes before the answer
    steps:
      - user: Hello
      - {user: "13", expect: {outcome: unlucky, variables: {count: null}}}

  - name: an invalid answer gets the retry text until the attempts are used up
    steps:
      - user: Hello
      - {user: "0", expect: {says: [A number please.], node: ask}}
      - restart: true
      - {user: many, expect: {outcome: gave_up}}

  - name: without a retry text the question is repeated, three attempts in all
    start: price
    steps:
      - user: Hello
      - &invalid {user: cheap, expect: {says: [Not valid., "Price?"]}}
      - *invalid
      - {user: cheap, expect: {says: [Something broke.], status: failed}}

  - name: an unanswered question takes on_timeout
    steps:
      - user: Hello
      - {advance: 9m, expect: {node: ask}}
      - {advance: 1m, expect: {outcome: timed_out}}

  - name: an answered question's timer does not fire
    steps:
      - user: Hello
      - user: "2"
      - {advance: 1h, expect: {says: [], outcome: done}}

  - name: a pressed button stores its id
    start: size
    steps:
      - {user: Hello, expect: {buttons: [Small, Medium, Large]}}
      - {button: m, expect: {variables: {size: m}}}

  - name: a typed label stores the button's id
    start: size
    steps:
      - user: Hello
      - {user: " large ", expect: {variables: {size: l}}}

  - name: a typed number stores the button's id
    start: size
    steps:
      - user: Hello
      - {user: "2", expect: {variables: {size: m}}}

  - name: a button of an earlier question is never the answer
    start: size
    steps:
      - user: Hello
      - button: m
      - {button: s, expect: {says_containing: [That button is old.], node: note, variables: {size: m, note: null}}}

  - name: buttons can come from an expression
    start: shop
    steps:
      - {user: Hello, expect: {buttons: [North, South]}}
      - {button: South, expect: {variables: {shop: s}}}

  - name: an answer is trimmed, and is never rendered as a template
    start: size
    steps:
      - user: Hello
      - button: s
      - {user: "  {{ 7 * 7 }} {% raw %} ", expect: {says: ["Noted: {{ 7 * 7 }} {% raw %}"]}}

  - name: a text for the customer follows the language variable
    start: agree
    variables: {language: de}
    steps:
      - {user: Hallo, expect: {says: ["Einverstanden?"]}}

  - name: a language that a text lacks still gets a text
    start: agree
    variables: {language: fr}
    steps:
      - {user: Salut, expect: {says: ["Agreed?"]}}
