slots:
  medicine: {type: text, description: the name of the medicine, mask: true}

responses:
  utter_ask_medicine: [{text: "Which medicine do you need more of?"}]
  utter_confirm_repeat: [{text: "Ask a doctor to repeat your prescription for {medicine}?"}]
  utter_repeat_issued: [{text: "A doctor has approved {medicine}. You can collect it from tomorrow."}]
  utter_see_the_doctor:
    - text: "The doctor would like to see you before repeating that."
      buttons: [{title: Book an appointment, payload: /book_appointment}]

actions:
  # No money is involved, so the gate names a role instead of tiers.
  action_issue_repeat:
    effect: sensitive
    args: [medicine]
    confirm: utter_confirm_repeat
    idempotent: true
    approve: {roles: [doctor], expires_in: 3d}

flows:
  repeat_prescription:
    name: Repeat a prescription
    description: Ask a doctor to repeat a prescription that the patient already has.
    examples:
      - I need a repeat prescription
      - I'm running out of my tablets
      - can I get more of my medication
      - renew my prescription
      - refill my inhaler
    steps:
      - collect: medicine
      - action: action_issue_repeat
        on_rejected: [{action: utter_see_the_doctor}]
      - action: utter_repeat_issued
