scenarios:
  - name: a confirmation pauses the execution until the customer says yes
    steps:
      - &offer
        user: Hello
        expect: {says: [Here is the offer., "Are you sure?"], status: awaiting_confirmation}
      - restart: true
      - {user: " YES! ", expect: {says: [Done.], outcome: done}}

  - name: the gate's own button approves
    steps:
      - *offer
      - {button: "Yes", expect: {outcome: done}}

  - name: the gate's other button declines
    steps:
      - *offer
      - {button: "No", expect: {says: [Cancelled.], status: cancelled}}

  - name: another button approves nothing
    steps:
      - *offer
      - {button: some_old_button, expect: {outcome: null}}

  - name: a yes inside a longer message declines
    steps:
      - *offer
      - {user: "yes, but not today", expect: {status: cancelled, outcome: null}}

  - name: the message that reached the gate does not approve it
    steps:
      - {user: "yes", expect: {status: awaiting_confirmation}}

  - name: an unanswered confirmation times out after an hour
    steps:
      - *offer
      - {advance: 59m, expect: {says: [], status: awaiting_confirmation}}
      - {advance: 1m, expect: {says: [Too late.], status: timed_out}}

  - name: an operator can cancel a confirmation
    steps:
      - *offer
      - {operator: cancel, expect: {status: cancelled}}

  - name: an operator cannot approve in the customer's place
    steps:
      - *offer
      - {operator: approve, expect: {refused: true, status: awaiting_confirmation}}

  - name: only an operator approves an operator's gate, and the customer never sees its text
    start: operator_gate
    steps:
      - &staff {user: Hello, expect: {says: [Here is the offer.], status: awaiting_confirmation}}
      - {user: "yes", expect: {says: [Still waiting.], status: awaiting_confirmation}}
      - {user: "no", expect: {status: awaiting_confirmation}}
      - {operator: approve, expect: {says: [Done.], outcome: done}}
      - {operator: approve, expect: {refused: true, says: []}}

  - name: a rejection with no on_decline cancels the execution
    start: operator_gate
    steps:
      - *staff
      - {operator: reject, expect: {status: cancelled}}

  - name: a gate's own timeout replaces the hour
    start: operator_gate
    steps:
      - *staff
      - {advance: 10m, expect: {status: timed_out}}
      - {operator: approve, expect: {refused: true, outcome: null}}

  - name: the gate's text and the next node see the pending output
    start: gated_exit
    steps:
      - &friday
        user: Friday
        model: [{exit: agreed, data: {day: Friday}}]
        expect: {says: ["Book Friday?"], status: awaiting_confirmation}
      - {user: "yes", expect: {says: [Booked Friday.]}}

  - name: the node's selectors are off while its gate waits
    start: gated_exit
    steps:
      - *friday
      - {event: shop_closed, expect: {status: awaiting_confirmation}}

  - name: other text declines and is left for the next node
    start: gated_exit
    steps:
      - *friday
      - {user: stop, expect: {outcome: stopped_later}}

  - name: a cancelled confirmation takes on_decline
    start: gated_exit
    steps:
      - *friday
      - {operator: cancel, model: [say: "Why not?"], expect: {node: declined}}

  - name: an unanswered confirmation does not take on_decline
    start: gated_exit
    steps:
      - *friday
      - {advance: 1h, expect: {status: timed_out}}
