name: handover
start: escalate
messages: {error: Something broke., handover: A person will help.}
limits: {session_timeout: 1h}

variables:
  answer: {type: string}

agents:
  desk:
    instructions: You are the front desk.

flows:
  escalate:
    start: person
    nodes:
      person: {handover: {queue: support, timeout: 10m}, next: back, on_timeout: nobody}
      back: {transfer: {to: desk}}
      nobody: {end: {outcome: nobody, say: Nobody is free.}}

  patient:
    start: person
    nodes:
      person: {handover: {queue: support}, next: done}
      done: {end: {outcome: done}}

  survey:
    start: question
    nodes:
      question: {ask: {text: "How was it?", into: answer}, next: done}
      done: {end: {outcome: done}}
