# A shoe shop with one of everything that the console shows. The tests put their own server in place of STAND_IN.
name: shoe_shop
start: assistant

models:
  default: { name: scripted, base_url: STAND_IN/v1, decide: tools }

channels:
  web: { kind: web, origins: [STAND_IN], report_page: true }

variables:
  order: { type: string, pattern: '^B\d{3}$', description: the order number }
  size: { type: integer, minimum: 35, maximum: 48 }
  pin: { type: string, pattern: '^\d{6}$', sensitive: true }

agents:
  assistant:
    instructions: You help the customers of a shoe shop with orders, returns and gift cards.
    tools: [order_status, start_return, redeem_card, help_checkout]

tools:
  order_status:
    description: Tells where an order is.
    parameters: { order: { type: string } }
    run_flow: look_up_order
  start_return:
    description: The customer wants to send shoes back.
    route_to_flow: { flow: returns, start_message: I want to return my shoes }
  redeem_card:
    description: The customer wants to use a gift card.
    route_to_flow: { flow: gift_card, start_message: redeem }
  help_checkout:
    description: The customer needs help to pay.
    route_to_flow: { flow: checkout, start_message: help }
  read_order:
    description: Reads an order.
    parameters: { order: { type: string } }
    http: { url: "STAND_IN/orders/{{ args.order }}" }
  charge_card:
    description: Takes money off a gift card.
    parameters: { pin: { type: string } }
    timeout: 5s
    http: { url: STAND_IN/charges, body: { pin: "{{ args.pin }}" } }

flows:
  returns:
    start: triage
    nodes:
      triage:
        agent:
          goal: Find out what the customer wants done about their shoes.
          instructions: Ask one short question if it is unclear.
          fills: [order]
        exits:
          - outcome: refund
            description: the customer wants their money back
            to: refunded
            require_confirmation: { by: operator, text: "Refund order {{ order }}?" }
          - outcome: exchange
            description: the shoes do not fit
            to: ask_size
          - selectors: [text: "(?i)person"]
            to: person
        on_error: person
      refunded:
        end: { outcome: refund, say: Your money is on its way back to you. }
      ask_size:
        ask: { text: "Which size would you like instead?", into: size, buttons: ["41", "42", "43"] }
        next: exchanged
        on_give_up: person
      exchanged:
        end: { outcome: exchange, say: "Size {{ size }} is on its way." }
      person:
        handover: { queue: returns, note: The customer asked for a person during a return. }
        next: back
      back:
        transfer: { to: assistant }

  gift_card:
    start: ask_pin
    nodes:
      ask_pin:
        ask: { text: "What is the card's PIN?", into: pin }
        next: charge
      charge:
        call: { tool: charge_card, args: { pin: "{{ pin }}" } }
        next: charged
        on_error: declined
      charged:
        say: "The card has {{ output.left }} euros left."
        next: back
      declined:
        say: The card was declined.
        next: back
      back:
        transfer: { to: assistant }
      forgotten:
        end: { say: Nothing leads here. }

  checkout:
    start: guide
    nodes:
      guide:
        ask: { text: "Press Pay when you are ready. Which order is it?", into: order }
        exits:
          - selectors: [css: .order-confirmed]
            to: thanks
        next: thanks
      thanks:
        end: { say: Thank you for your order. }

  review_request:
    trigger: { event: delivered }
    start: pause
    nodes:
      pause:
        wait: { for: 3d }
        next: ask
      ask:
        end: { say: "How do you like your shoes?" }

  look_up_order:
    kind: tool
    start: read
    nodes:
      read:
        call: { tool: read_order, args: { order: "{{ input.data.toolArgs.order }}" } }
        next: found
      found:
        result: "{{ output.state }}"
