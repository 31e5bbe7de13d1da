name: bakery
start: order
variables:
  cake: {type: string}
  note: {type: string}
agents:
  helper: {instructions: Help.}
flows:
  order:
    start: choose
    nodes:
      choose:
        branch:
          - {if: "input.text == 'person'", to: person}
          - {if: "input.text == 'refund'", to: refund}
          - {if: "input.text == 'agent'", to: agent}
          - {if: "input.text == 'menu'", to: menu}
          - {if: "input.text == 'template'", to: template}
          - {if: "input.data.media", to: media}
        else: which
      which:
        ask:
          text: Which cake?
          into: cake
          buttons:
            - {id: lemon, label: Lemon}
            - {id: a-chocolate-cake-whose-id-is-longer-than-the-sixty-four-bytes-of-a-payload, label: Chocolate}
        next: writing
      writing:
        ask: {text: "What shall it say?", into: note}
        next: done
      done:
        end: {outcome: ordered, say: "{{ cake[:11] }}: {{ note }}", result: {cake: "{{ cake }}"}}
      person:
        handover: {queue: counter, note: "Wants a person."}
        next: back
      back:
        end: {say: Back with the bot.}
      refund:
        say: One moment.
        next: {to: refunded, require_confirmation: {by: operator, text: "Refund it?", on_decline: declined}}
      refunded:
        end: {outcome: refunded, say: Refunded.}
      declined:
        end: {outcome: declined, say: No refund.}
      agent:
        transfer: {to: helper}
      menu:
        say: Here is the menu.
        next:
          to: served
          require_confirmation: {text: "Order it?", on_decline: declined}
      served:
        end: {say: Ordered.}
      template:
        end:
          say:
            text: Your cake is ready.
            channel:
              whatsapp: {template: {name: ready, language: {code: en}}}
              twilio: {ContentSid: HX1, ContentVariables: {"1": cake}}
      media:
        end: {say: "{{ customer.channel }} {{ customer.id }} sent {{ input.data.media[0].kind }}: {{ input.text }}"}
  undelivered:
    trigger: {event: delivery_failed}
    start: retry
    nodes:
      retry:
        say: "Not delivered ({{ input.data.reason }})."
        next: stop
      stop:
        end: {}
  ready:
    trigger: {event: cake_ready}
    start: tell
    nodes:
      tell:
        say: "Ready at {{ input.data.time }}."
        next: stop
      stop:
        end: {}
channels:
  telegram: {kind: telegram, token_env: TOKEN, secret_env: SECRET, base_url: "STAND_IN"}
  whatsapp:
    kind: whatsapp
    token_env: TOKEN
    secret_env: SECRET
    verify_token_env: SECRET
    phone_number_id: "1001"
    base_url: "STAND_IN"
  twilio:
    kind: twilio
    token_env: TOKEN
    account_sid: AC1
    from: "+15550100"
    public_url: "https://bakery.example/channels/twilio?x=1#rc=3"
    base_url: "STAND_IN"
  slack: {kind: slack, token_env: TOKEN, secret_env: SECRET, base_url: "STAND_IN"}
  webhook: {kind: webhook, secret_env: WEBHOOK_SECRET, url: "STAND_IN/hook", announce: true}
  mcp: {kind: mcp, secret_env: SECRET, description: Takes orders for cakes.}
  partner_mcp: {kind: mcp, secret_env: OTHER}
  a2a: {kind: a2a, secret_env: SECRET, description: Takes orders for cakes.}
  partner_a2a: {kind: a2a, secret_env: OTHER}
