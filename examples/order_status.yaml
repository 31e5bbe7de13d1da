# The project of order_status.rs, which registers `find_order`.
name: order_status
start: order_status

variables:
  order: {type: string, pattern: '^A\d{3}$'}

tools:
  find_order:
    description: Tells where an order is.
    parameters: {order: {type: string}}
    native: true
    idempotent: true

flows:
  order_status:
    start: ask_order
    nodes:
      ask_order:
        ask: {text: "What is your order number?", into: order}
        next: find
      find:
        call: {tool: find_order, args: {order: "{{ order }}"}}
        next: tell
      tell:
        end: {say: "Order {{ output }}."}
