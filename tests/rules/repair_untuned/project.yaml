# These measure a real model too, and no prompt was tuned on them: turnwise test tests/rules/repair_untuned --live
name: hotel
start: book
repair: true
models:
  default: {temperature: 0}
variables:
  nights: {type: integer, minimum: 1, maximum: 30, description: how many nights they stay}
  room: {enum: [single, double, suite], description: the kind of room}
  breakfast: {type: boolean, description: whether they want breakfast}
flows:
  book:
    interruption: resume
    start: nights
    nodes:
      nights: {ask: {text: "How many nights will you stay?", into: nights}, next: room}
      room: {ask: {text: "What kind of room would you like?", into: room}, next: breakfast}
      breakfast: {ask: {text: "Would you like breakfast?", into: breakfast}, next: done}
      done: {end: {outcome: booked}}
  pets:
    trigger: questions about bringing dogs or other pets
    start: tell
    nodes:
      tell: {say: Dogs are welcome., next: done}
      done: {end: {outcome: told}}
  checkin:
    trigger: questions about the time of check-in or check-out
    start: tell
    nodes:
      tell: {say: Check-in is from three., next: done}
      done: {end: {outcome: told}}
