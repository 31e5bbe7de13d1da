name: ways
start: desk
router: {}

variables:
  size: {type: integer}

agents:
  desk:
    instructions: You help the customers of a shoe shop.
    tools: [start_exchange, start_tracking]
  accounts:
    instructions: You answer questions about invoices.
    examples: [I need an invoice, send me the receipt, where is my bill, can I get a VAT invoice, a copy of my receipt please]

tools:
  start_exchange:
    description: Starts an exchange.
    examples: &exchange [I want to exchange my shoes, these shoes are too small, can I swap them for another size, the shoes are too big, I need a different size]
    route_to_flow: {flow: exchange, start_message: exchange}
  start_tracking:
    description: Tracks an order.
    parameters: {order: {type: string}}
    examples: [where is my order, track my parcel, when will my package arrive, has my order shipped, what is the delivery status]
    route_to_flow: {flow: tracking, start_message: track}

flows:
  exchange:
    examples: *exchange
    interruption: resume
    on_human: staff
    start: ask_size
    nodes:
      ask_size: {ask: {text: "Which size?", into: size}, next: done}
      staff: {handover: {}, next: done}
      done: {end: {say: Exchanged.}}

  tracking:
    start: answer
    nodes: {answer: {say: On its way., next: done}, done: {end: {}}}

  opening_hours:
    examples: [what are your opening hours, when do you open, what time do you close, are you open on Saturday, how late is the shop open]
    start: answer
    nodes: {answer: {say: Nine to six., next: done}, done: {end: {}}}

  remedy:
    start: offer
    nodes:
      offer:
        agent: {goal: Find out which remedy the customer wants., needs_reply: true}
        exits:
          - outcome: voucher
            description: the customer takes store credit
            examples: &voucher [a voucher please, I'll take the gift card, store credit is fine, give me a voucher, a coupon would do]
            to: voucher
          - outcome: refund
            description: the customer wants their money
            examples: [I want a refund, give me my money back, refund me please, pay me back, I'd like to be reimbursed]
            to: {to: refunded, require_confirmation: {text: "Refund €50?", on_decline: declined}}
          - outcome: mend
            description: the customer wants the shoes mended
            examples: [please repair them, can you fix them, I want them mended, have the sole repaired, get them fixed]
            schema: {type: object, properties: {fault: {type: string}}, required: [fault]}
            to: mended
        on_error: declined
      voucher: {end: {outcome: voucher}}
      refunded: {end: {outcome: refunded}}
      mended: {end: {outcome: mended}}
      declined: {end: {outcome: declined}}

  apology:
    start: offer
    nodes:
      offer:
        agent: {goal: Offer a voucher., needs_reply: true}
        exits:
          - {outcome: accepted, description: the customer takes it, examples: *voucher, to: accepted}
          - {outcome: refused, description: the customer turns it down, to: refused}
        on_error: refused
      accepted: {end: {outcome: accepted}}
      refused: {end: {outcome: refused}}
