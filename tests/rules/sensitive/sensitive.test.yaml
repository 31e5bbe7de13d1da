scenarios:
  - name: conditions and tools get the real value, and models never do
    tools: &tools {unlock: {result: ok}}
    steps:
      - user: Hello
      - restart: true
      - &pin
        user: "4417"
        model: [{sees: "Your PIN?", never_sees: "4417", say: Unlocked.}]
        expect: {variables: {pin: "4417"}, called: [unlock: {pin: "4417"}], owner: desk}
      - restart: true
      - {user: Thanks, model: [{never_sees: "4417", say: Welcome.}]}

  - name: an invalid answer goes to no model, for repair or routing or later
    tools: *tools
    steps:
      - user: Hello
      - {user: it is 98765 I think, expect: {says: [Not valid., "Your PIN?"]}}
      - {user: "4417", model: [{never_sees: "98765", say: Unlocked.}]}

  - name: the value is masked when the customer repeats it
    tools: *tools
    steps:
      - user: Hello
      - *pin
      - {user: "Was 4417 right?", model: [{sees: right, never_sees: "4417", say: It was.}]}

  - name: the value is masked in a tool's result
    tools: *tools
    steps:
      - user: Hello
      - *pin
      - user: What is on file?
        model: [call: {unlock_flow: {}}, {sees: The PIN on file, never_sees: "4417", say: I cannot say.}]

  - name: the value is masked in the history that a transfer shares
    tools: *tools
    steps:
      - user: Hello
      - *pin
      - {user: Go, model: [call: {report: {}}], expect: {outcome: masked}}

  - name: the author's own words are never masked, so that they cannot give a value away
    start: recite
    steps:
      - user: Hello
      - user: "0800"
      - {user: "yes", expect: {says: ["Call 0800 about [redacted]."]}}

  - name: a sensitive answer that is typed again at its confirmation is masked too
    start: recite
    steps:
      - user: Hello
      - user: "4417"
      - {user: "oops, it is 9052", model: [{never_sees: ["4417", "9052"], say: Hi.}], expect: {owner: desk}}
