# A small project: five intents of five examples.
name: shop
start: welcome
router: {}

flows:
  welcome:
    start: greet
    nodes: {greet: {say: Hello., next: done}, done: {end: {}}}
  track_order:
    examples:
      - where is my order
      - has my parcel been shipped yet
      - when will my package arrive
      - I want to track my delivery
      - my order hasn't arrived
    start: answer
    nodes: {answer: {say: track_order, next: done}, done: {end: {}}}
  cancel_order:
    examples:
      - cancel my order
      - I want to cancel the order I placed
      - please call off my purchase
      - I don't want this order anymore
      - can I still cancel it
    start: answer
    nodes: {answer: {say: cancel_order, next: done}, done: {end: {}}}
  refund:
    examples:
      - I want a refund
      - give me my money back
      - how do I get refunded
      - please refund my purchase
      - can I be reimbursed
    start: answer
    nodes: {answer: {say: refund, next: done}, done: {end: {}}}
  change_address:
    examples:
      - change my delivery address
      - I have moved house
      - send it to a different address
      - update my shipping address
      - the address on my order is wrong
    start: answer
    nodes: {answer: {say: change_address, next: done}, done: {end: {}}}
  opening_hours:
    examples:
      - what are your opening hours
      - when do you open
      - what time do you close
      - are you open on Saturday
      - how late is the shop open
    start: answer
    nodes: {answer: {say: opening_hours, next: done}, done: {end: {}}}
