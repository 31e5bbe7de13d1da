scenarios:
  - name: a deferred channel starts the flow on the next message, which replaces the start_message
    channel: {deferred: true}
    steps:
      - user: Book A1
        model: [call: {book: {order: A1}}]
        expect: {says: [Over to booking.], owner: booking}
      - restart: true
      - {user: go on, expect: {says: ["Booking A1 after: go on"]}}

  - name: a deferred channel runs a tool flow on the next message, and the agent answers both
    channel: {deferred: true}
    steps:
      - user: Where is it?
        model: [{say: Let me look., call: {look_up: {}}}]
        expect: {says: [Let me look.], owner: desk}
      - restart: true
      - user: And is it insured?
        model: [{sees: [it has shipped, "And is it insured?"], say: Shipped and insured.}]
        expect: {says: [Looking., Shipped and insured.]}

  - name: with mute_tool_flows a tool flow runs at once and sends nothing
    channel: {mute_tool_flows: true}
    steps:
      - user: Where is it?
        model: [call: {look_up: {}}, {sees: it has shipped, say: Shipped.}]
        expect: {says: [Shipped.]}

  - name: mute_tool_flows leaves other flows their voice
    channel: {mute_tool_flows: true}
    steps:
      - user: Book A1
        model: [call: {book: {order: A1}}]
        expect: {says: [Over to booking., "Booking A1 after: start booking"]}

  - name: hanging up ends the turn and reaches the gateway
    steps:
      - {user: Hello, model: [say: Hi.], expect: {call_control: null}}
      - user: Bye
        model: [{say: Goodbye., call: {hang_up: {}}}]
        expect: {says: [Goodbye.], call_control: hang_up}

  - name: putting a call through takes no exit
    start: voice_node
    steps:
      - user: A person please
        model: [call: {put_through: {}}]
        expect: {says: [], call_control: {transfer: "+15550100"}, outcome: null, node: null}

  - name: a flow does not go on after a call node hangs up
    start: voice_call
    steps:
      - {user: Hello, expect: {says: [Goodbye.], call_control: hang_up, outcome: null}}
