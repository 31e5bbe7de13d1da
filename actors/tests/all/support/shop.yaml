name: shop
start: desk
constants: {version: v1}
messages: {error: Sorry.}
variables:
  item: {type: string}
  pin: {type: string, sensitive: true}

agents:
  desk:
    instructions: You run a shop.
    tools: [look_up, charge, refund, order, reserve]
    fills: [pin]

tools:
  look_up:
    description: Tells whether an item is in stock.
    parameters: {item: {type: string}}
    native: true
    idempotent: true
    timeout: 30s
  charge:
    description: Charges the customer's card.
    parameters: {item: {type: string}}
    native: true
    timeout: 30s
  refund:
    description: Pays money back.
    parameters: {item: {type: string}}
    native: true
    require_confirmation: {by: operator, text: "Refund {{ args.item }}?"}
  order:
    description: The customer wants to order.
    parameters: {item: {type: string}}
    route_to_flow: {flow: ordering, start_message: order}
  reserve:
    description: Sets an item aside.
    parameters: {item: {type: string}}
    run_flow: reserving

flows:
  ordering:
    start: ask
    nodes:
      ask:
        ask: {text: "{{ version }}: Which item?", into: item}
        next: pay
      pay:
        call: {tool: charge, args: {item: "{{ item }}"}}
        next: paid
        on_error: unpaid
      paid:
        say: "{{ version }}: Paid."
        next: pack
      unpaid:
        say: "{{ version }}: Not paid ({{ output.kind }})."
        next: back
      pack:
        wait: {for: 60s}
        next: shipped
      shipped:
        say: "{{ version }}: Shipped."
        next: back
      back:
        transfer: {to: desk}

  reserving:
    kind: tool
    start: deposit
    nodes:
      deposit:
        call: {tool: charge, args: {item: "{{ input.data.toolArgs.item }}"}}
        next: tell
      tell:
        say: Deposit taken.
        next: check
      check:
        call: {tool: look_up, args: {item: "{{ input.data.toolArgs.item }}"}}
        next: done
      done:
        result: reserved
