# A menu with buttons, a typed answer and a confirmation. It needs no model:
#
#     turnwise chat examples/lunch_order
#
# Say anything to begin. With a model set, `repair` also understands "two soups, please".
name: lunch_order
start: order_lunch
repair: true

constants:
  prices: {Soup: 6, Salad: 8, Curry: 11}

variables:
  dish: {enum: [Soup, Salad, Curry], description: the dish}
  portions: {type: integer, minimum: 1, maximum: 20, description: how many portions}

flows:
  order_lunch:
    start: menu
    on_cancel: nothing_ordered
    on_error: nothing_ordered
    nodes:
      menu:
        ask: {text: "What would you like for lunch?", into: dish, buttons: [Soup, Salad, Curry]}
        next: how_many
      how_many:
        ask: {text: "How many portions?", into: portions, retry: "Please give me a number from 1 to 20."}
        next:
          to: ordered
          require_confirmation:
            text: "{{ portions }} x {{ dish }} comes to {{ portions * prices[dish] }} euros. Shall I order it?"
            on_decline: menu
      ordered:
        end:
          outcome: ordered
          say: Thank you! It will be ready in 20 minutes.
          result: {dish: "{{ dish }}", portions: "{{ portions }}"}
      nothing_ordered:
        end: {outcome: nothing_ordered, say: I have not ordered anything. Write again when you are hungry.}
