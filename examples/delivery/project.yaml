# An agent that looks deliveries up through a tool flow, and hands rescheduling to a flow that gives the
# conversation back. It needs a model, and no backend:
#
#     turnwise chat examples/delivery --trace
#
# Try "Where is order A100?" and "I need to move the delivery of A200".
name: delivery
start: assistant
repair: true

# A small local model decides far better in JSON than by tool calls. The model itself comes from the environment.
# Remove `temperature` for a reasoning model that refuses it.
models:
  default: {decide: json, temperature: 0}

constants:
  orders:
    A100: out for delivery, and arrives today before 6 pm
    A200: packed, and arrives on Wednesday
    A300: delayed by snow, and arrives on Friday

variables:
  order: {type: string, pattern: '^A\d{3}$', description: "the order number, such as A100"}
  day: {enum: [Monday, Tuesday, Wednesday, Thursday, Friday], description: the new delivery day}

agents:
  assistant:
    instructions: You help the customers of a parcel service with their deliveries. Keep your answers short.
    tools: [delivery_status, reschedule_delivery]

tools:
  delivery_status:
    description: Tells where an order is and when it arrives.
    parameters:
      order: {type: string, description: the order number}
    run_flow: look_up_order
  reschedule_delivery:
    description: Moves a delivery to another day.
    parameters:
      order: {type: string, pattern: '^A\d{3}$', description: the order number}
    route_to_flow:
      flow: reschedule
      handoff_message: Let's find a better day.
      start_message: reschedule my delivery

flows:
  look_up_order:
    kind: tool
    start: find
    nodes:
      find:
        branch:
          - if: input.data.toolArgs.order | upper in orders
            to: found
        else: not_found
      found:
        result: "Order {{ input.data.toolArgs.order | upper }} is {{ orders[input.data.toolArgs.order | upper] }}."
      not_found:
        result: There is no order with that number.

  reschedule:
    start: find
    on_cancel: unchanged
    nodes:
      find:
        branch:
          - if: input.data.toolArgs.order in orders
            to: keep_order
        else: not_found
      keep_order:
        set: {order: "{{ input.data.toolArgs.order }}"}
        next: ask_day
      ask_day:
        ask:
          text: Which day suits you for order {{ order }}?
          into: day
          buttons: [Monday, Tuesday, Wednesday, Thursday, Friday]
        next: moved
        on_give_up: unchanged
      moved:
        say: Order {{ order }} now arrives on {{ day }}.
        next: back
      not_found:
        say: I can't find an order with that number.
        next: back
      unchanged:
        say: I have left your delivery as it was.
        next: back
      back:
        transfer: {to: assistant}
