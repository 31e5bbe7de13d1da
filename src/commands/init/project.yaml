# yaml-language-server: $schema=turnwise.schema.json
name: restaurant
start: book_table

# Where "today" is. Write your own, such as America/New_York.
timezone: UTC

# With a model, "a table for four on Friday" answers two questions at once.
# The flow also runs without one.
repair: true

variables:
  guests: {type: integer, minimum: 1, maximum: 12, description: how many people are coming}
  day: {type: string, format: date, description: the day of the visit}

# An agent needs a model: set OPENAI_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL.
agents:
  host:
    trigger: The customer asks about the menu, prices or opening hours.
    instructions: >
      You are the host of a small Italian restaurant, open every day from 17:00 to 23:00.
      Answer in one or two sentences. Say so when you do not know.
    tools: [start_booking]

tools:
  start_booking:
    description: The customer wants to book a table.
    route_to_flow: {flow: book_table, start_message: book a table}

flows:
  book_table:
    start: ask_guests
    nodes:
      ask_guests:
        ask:
          text: Welcome! How many people is the table for?
          into: guests
          retry: Please give me a number from 1 to 12.
        next: ask_day
        on_give_up: call_us
      ask_day:
        ask:
          text: Which day would you like to come?
          into: day
          retry: Please give me a day, such as tomorrow or 3 March.
        next:
          to: booked
          require_confirmation:
            text: "A table for {{ guests }} on {{ day | strftime('%A, %-d %B') }}. Shall I book it?"
        on_give_up: call_us
      booked:
        end: {outcome: booked, say: Your table is booked. See you then!}
      call_us:
        end: {outcome: gave_up, say: "Please give us a call, and we will find you a table."}
