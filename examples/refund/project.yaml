# A small refund is paid at once, and a large one waits for an operator. It needs no model:
#
#     turnwise chat examples/refund
#
# Say anything to begin. Order B100 is small. For B200, play the operator with /approve or /reject.
name: refund
start: refund
repair: true

constants:
  totals: {B100: 24, B200: 480}
  approval_above: 100

variables:
  order: {type: string, pattern: '^B\d{3}$', description: "the order number, such as B100"}

messages:
  waiting: A colleague is still looking at your refund.

flows:
  refund:
    start: ask_order
    nodes:
      ask_order:
        ask: {text: "Which order would you like refunded?", into: order, retry: "Order numbers look like B100."}
        next: check_total
        on_give_up: not_found
      check_total:
        branch:
          - if: order not in totals
            to: not_found
          - if: totals[order] > approval_above
            to: announce_review
        else: paid
      announce_review:
        say: A colleague has to approve a refund of this size. I will write as soon as they have.
        next:
          to: paid
          require_confirmation:
            by: operator
            text: "Refund {{ totals[order] }} euros for order {{ order }}?"
            timeout: 8h
            on_decline: refused
      # A real project would `call` its payment tool before this node.
      paid:
        end:
          outcome: refunded
          say: "{{ totals[order] }} euros are on their way back to you."
          result: {order: "{{ order }}", amount: "{{ totals[order] }}"}
      refused:
        end: {outcome: refused, say: "Sorry, we cannot refund order {{ order }}."}
      not_found:
        end: {outcome: not_found, say: I could not find that order.}
