# A shop. This file has a comment wherever one can stand.
---
name: 'The shoe shop'   # single quotes
start: "desk" # double quotes

variables:
  # On one line.
  size: {type: integer, minimum: 35,   maximum: 48}  # odd spacing
  colour: { enum: [red, "green", 'blue'] }
  "quoted key":
  note:
    type: string # why
    # Between keys.
    description: a plain text
      over two lines # after it

constants:
  hours: [
    nine, # opening
    # Lunch.
    {from: 12, to: 13},
    five # closing
  ]
  größen: [38, 39.5, ~, true, "#1"]
  nothing: []   # empty
  grid:
    - - a # first
      - b
    -
      # Below its dash.
      x: 1
      y: 2
    - {}

agents:
    desk:   # four spaces
        instructions: |   # a literal
            Be brief.

            # Not a comment.
        # After a block.
        tools:
        - lookup   # not indented
        # Between items.
        - 'refund'

flows:
  returns:
    start: triage
    nodes:
      # The router.
      triage:
        agent:
          goal: >-
            Find out what
            the customer wants.
        exits:
          # The usual case.
          - outcome: refund # most
            # Mind the wording.
            description: they want their money back
            to: done
          - {outcome: exchange, to: done}   # few
          - selectors:
              - text: '(?i)^stop$'
            to: done
        on_error: done
            # Indented too far.

      done:
        end: {}  # all over
# The end.
