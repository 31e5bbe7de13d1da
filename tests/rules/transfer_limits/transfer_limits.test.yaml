scenarios:
  - name: two owners that hand the conversation to each other are stopped, and the customer is told
    steps:
      - user: Go
        model: [call: {bounce: {}}, call: {bounce: {}}]
        expect: {says: [Something broke.], owner: bounce_back, node: null, transfers: 3}

  - name: a refused transfer node adds no error when the turn said something else
    steps:
      - user: Go
        model: [call: {bounce: {}}, call: {bounce_loudly: {}}]
        expect: {says: [Moving you., Flow here.], owner: speak_and_bounce, transfers: 3}

  - name: with the hops used up an agent gets a tool error, stays and sends no handoff message
    start: enter_by_flow
    steps:
      - {user: Go, model: [call: {bounce: {}}, say: Desk here.], expect: {transfers: 3}}
      - user: Again
        model: [call: {bounce_loudly: {}}, say: I cannot move you.]
        expect: {says: [I cannot move you.], owner: desk, transfers: 3}

  - name: only the newest transfer_messages are shared
    steps:
      - {user: one, model: [say: two]}
      - {user: three, model: [say: four]}
      - {user: five, model: [call: {report: {}}], expect: {result: [three, four, five]}}

  - name: history is shortened from the old end until its bytes fit
    steps:
      - user: &long ééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé
        model: [say: *long]
      - {user: go, model: [call: {report: {}}], expect: {result: [*long, go]}}

  - name: arguments take room from the history
    steps:
      - {user: hello, model: [say: *long]}
      - {user: go, model: [call: {report: {note: *long}}], expect: {result: [go]}}

  - name: arguments that cannot fit refuse the transfer
    steps:
      - user: go
        model:
          - call:
              report:
                note: &too_long >-
                  語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語
                  語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語
                  語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語語
          - say: That is too much.
        expect: {says: [That is too much.], owner: desk, transfers: 0}

  - name: a summary that cannot fit refuses the transfer
    steps:
      - user: go
        model: [call: {report_summary: {}}, say: *too_long, say: That is too much.]
        expect: {says: [That is too much.], owner: desk, transfers: 0}
