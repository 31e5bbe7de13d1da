# A bike workshop that routes free text with the local router, so it needs no API key. The first run downloads
# an embedding model of 134 MB.
#
#     turnwise chat examples/bike_repair
#
# Try "I need my bike fixed", and answer the question with "when are you open?".
name: bike_repair
start: welcome
router: {}
repair: true

variables:
  day: {enum: [Tuesday, Wednesday, Thursday, Friday, Saturday], description: the day to bring the bike in}
  # A text that does not fit the pattern, such as a question, is never taken for a name.
  name: {type: string, pattern: '^[^\s\d?]+( [^\s\d?]+){0,2}$', maxLength: 60, description: the name for the booking}

flows:
  welcome:
    start: greet
    nodes:
      greet:
        say: I can book a repair, or tell you our prices, hours and address. What do you need?
        next: done
      done:
        end: {}

  book_repair:
    trigger: the customer wants a bike repaired or serviced
    examples:
      - I'd like to book a repair
      - can you fix my bike?
      - I have a flat tyre
      - my brakes aren't working properly
      - the chain keeps slipping, can you take a look?
      - my bike needs a service
      - I've got a puncture, can you mend it?
      - the gears are making a noise
      - can I make an appointment for my bicycle?
    interruption: resume # a side question is answered, and the booking goes on
    start: ask_day
    nodes:
      ask_day:
        ask:
          text: Which day would you like to bring the bike in?
          into: day
          buttons: [Tuesday, Wednesday, Thursday, Friday, Saturday]
        next: ask_name
      ask_name:
        # With `understand`, even a text that could be a name is routed first.
        ask: {text: "What name shall I put it under?", into: name, understand: true}
        next:
          to: booked
          require_confirmation: {text: "Shall I book {{ day }} under the name {{ name }}?", on_decline: ask_name}
      booked:
        end: {outcome: booked, say: "Thanks, {{ name }}. See you on {{ day }}."}

  opening_hours:
    trigger: the customer asks when the shop is open
    examples:
      - what are your opening hours?
      - what time do you open?
      - when do you close today?
      - are you open on Saturday?
      - how late are you open?
      - what are your hours?
      - which days are you open?
      - is the shop open at the weekend?
    start: answer
    nodes:
      answer:
        say: We are open from 9 to 6, Tuesday to Saturday.
        next: done
      done:
        end: {}

  prices:
    trigger: the customer asks what something costs
    examples:
      - how much does a repair cost?
      - what are your prices?
      - what do you charge for a service?
      - how much will it be?
      - is it expensive?
      - what will that cost me?
    start: answer
    nodes:
      answer:
        say: A puncture is €15, brakes or gears are €25, and a full service is €70.
        next: done
      done:
        end: {}

  address:
    trigger: the customer asks where the shop is
    examples:
      - where are you?
      - what is your address?
      - how do I get to the shop?
      - where is the workshop located?
      - where do I bring the bike?
      - which street are you on?
    start: answer
    nodes:
      answer:
        say: We are at 12 Canal Street, next to the station.
        next: done
      done:
        end: {}
