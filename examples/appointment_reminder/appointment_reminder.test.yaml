scenarios:
  - name: the patient confirms
    steps:
      - &due
        event: appointment_due
        data: {when: tomorrow at 9:30}
        expect: {says: ["Your appointment is tomorrow at 9:30. Will you come?"], owner: reminder}
      - user: "Yes!"
        expect: {outcome: confirmed, owner: reception}
      - advance: 5h
        expect: {says: []}

  - name: a timer follows up, even after a restart
    steps:
      - *due
      - advance: 3h
        expect: {says: []}
      - restart: true
      - advance: 1h
        expect: {says: ["We have not heard from you. Will you come tomorrow at 9:30?"]}
      - user: Sorry, I am away that day
        model:
          - set: {coming: false}
        expect: {outcome: released}

  - name: the appointment is kept when nobody answers
    steps:
      - *due
      - advance: 8h
        expect: {says_containing: [not heard from you, keep your appointment], outcome: unanswered}

  - name: a patient who writes first is told what this number is for
    steps:
      - user: Hello?
        expect: {says_containing: [reminders], outcome: greeted}
