scenarios:
  - name: a whole number may have a thousands separator
    steps: [user: Hello, {user: "1,200", expect: {variables: {count: 1200}}}]

  - name: a whole number may be in another script
    steps: [user: Hello, {user: "٤٢", expect: {variables: {count: 42}}}]

  - name: a fraction is no whole number
    steps: [user: Hello, {user: "2.5", expect: {says: [A number please.]}}]

  - name: a number may have a decimal comma
    start: price
    steps: [user: Hello, {user: "1.200,50", expect: {variables: {price: 1200.5}}}]

  - name: a number may have a decimal point
    start: price
    steps: [user: Hello, {user: " 1,200.50 ", expect: {variables: {price: 1200.5}}}]

  - name: yes may be shouted
    start: agree
    steps: [user: Hello, {user: "YES!", expect: {variables: {agreed: true}}}]

  - name: no is stored as false
    start: agree
    steps: [user: Hello, {user: "No.", expect: {variables: {agreed: false}, outcome: done}}]

  - name: a date may name its month
    start: day
    now: 2027-01-04T09:00:00Z
    steps: [user: Hello, {user: 3 March, expect: {variables: {day: 2027-03-03}}}]

  - name: an ambiguous date is asked for again
    start: day
    steps: [user: Hello, {user: 3/4, expect: {says: [Not valid., "Which day?"], variables: {day: null}}}]

  - name: the language settles the order of day and month
    start: day
    now: 2027-01-04T09:00:00Z
    variables: {language: de}
    steps: [user: Hallo, {user: 3/4, expect: {variables: {day: 2027-04-03}}}]

  - name: a day that does not exist is asked for again
    start: day
    steps: [user: Hello, {user: 2027-02-30, expect: {variables: {day: null}, node: ask}}]
