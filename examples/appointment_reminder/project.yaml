# The business writes first: an event starts the reminder, and a timer follows it up. It needs no model:
#
#     turnwise chat examples/appointment_reminder
#
# Send the event, and leave the question unanswered for ten seconds:
#
#     /event appointment_due {"when": "tomorrow at 9:30", "follow_up_after": "10s"}
name: appointment_reminder
start: reception
repair: true

variables:
  appointment: {type: string, description: when the appointment is}
  follow_up_after: {type: string, description: how long to wait for an answer}
  coming: {type: boolean, description: whether the patient will come}

flows:
  reception:
    start: greet
    nodes:
      greet:
        say: This number sends the reminders of Elm Street Dental. We will write before your next appointment.
        next: done
      done:
        end: {outcome: greeted}

  reminder:
    trigger: {event: appointment_due}
    start: keep_details
    on_error: unanswered
    nodes:
      keep_details:
        set:
          appointment: "{{ input.data.when }}"
          follow_up_after: "{{ input.data.follow_up_after | default('4h') }}"
        next: remind
      remind:
        ask:
          text: Your appointment is {{ appointment }}. Will you come?
          into: coming
          timeout: "{{ follow_up_after }}"
        next: answered
        on_timeout: follow_up
      follow_up:
        ask:
          text: We have not heard from you. Will you come {{ appointment }}?
          into: coming
          timeout: "{{ follow_up_after }}"
        next: answered
      answered:
        branch:
          - if: coming
            to: confirmed
        else: released
      confirmed:
        end: {outcome: confirmed, say: "Thank you, see you {{ appointment }}."}
      released:
        end: {outcome: released, say: Thank you for telling us. Please call to book another time.}
      unanswered:
        end: {outcome: unanswered, say: We will keep your appointment. Please call if you cannot come.}
