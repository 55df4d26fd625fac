slots:
  service:
    type: categorical
    description: who the patient wants to see
    values: [doctor, nurse, physiotherapist]
    synonyms:
      doctor: [GP]
      nurse: [blood test, vaccination]
      physiotherapist: [physio]
  day: {type: date, description: the day of the appointment}
  time: {type: text, description: the time of the appointment}
  free_times: {type: list, mappings: [{type: controlled}]}
  appointments: {type: list, mappings: [{type: controlled}]}
  appointment: {type: text, mappings: [{type: controlled}]}

responses:
  utter_ask_service: [{text: "Who would you like to see?"}]
  utter_ask_day: [{text: "Which day suits you?"}]
  utter_ask_time: [{text: "These times are free on {day}. Which would you like?"}]
  utter_too_soon: [{text: "I can book from tomorrow onwards. For today, please phone us."}]
  utter_nothing_free: [{text: "The {service} has nothing free on {day}."}]
  utter_confirm_booking: [{text: "Book the {service} on {day} at {time}?"}]
  utter_booked: [{text: "You're booked with the {service} on {day} at {time}."}]
  utter_just_taken: [{text: "Sorry, {time} has just been taken."}]
  utter_appointments:
    - condition: len(slots.appointments) == 0
      text: "You have no appointments."
    - text: "Your appointments:\n{appointments}"
  utter_ask_appointment: [{text: "Which appointment?"}]
  utter_confirm_cancellation: [{text: "Cancel your appointment ({appointment.title})?"}]
  utter_cancelled: [{text: "Your appointment is cancelled."}]

actions:
  action_find_times: {effect: read, args: [service, day], sets: [free_times]}
  action_list_appointments: {effect: read, sets: [appointments]}
  action_book:
    effect: write
    args: [service, day, time]
    confirm: utter_confirm_booking
    idempotent: true
  action_cancel:
    effect: write
    args: [appointment]
    confirm: utter_confirm_cancellation
    idempotent: true

flows:
  book_appointment:
    name: Book an appointment
    description: Book a new appointment with a doctor, nurse or physiotherapist.
    examples:
      - I'd like to book an appointment
      - I need to see a doctor
      - can I see the nurse on Friday
      - book me in with the physio
      - do you have anything free tomorrow
      - make an appointment for next week
      - I need a blood test
    steps:
      - collect: service
      - id: ask_day
        collect: day
        rejections:
          - if: slots.day <= today
            utter: utter_too_soon
      - id: find
        action: action_find_times
        next:
          - if: len(slots.free_times) == 0
            then:
              - action: utter_nothing_free
              - set_slots: [{day: null}]
                next: ask_day
          - else: ask_time
      - id: ask_time
        collect: time
        choices: {from: free_times}
      - action: action_book
        on_error:
          - action: utter_just_taken
          - set_slots: [{time: null}]
            next: find
      - action: utter_booked

  list_appointments:
    name: My appointments
    description: List the patient's appointments.
    examples:
      - when is my appointment
      - show my appointments
      - what have I got booked
      - remind me what time I'm due in
      - do I have any bookings
    steps:
      - action: action_list_appointments
      - action: utter_appointments

  cancel_appointment:
    name: Cancel an appointment
    description: Cancel one of the patient's appointments.
    examples:
      - cancel my appointment
      - I can't make my appointment
      - I won't be able to come in
      - please take me off the list for Friday
      - I need to call off my visit
    steps:
      - action: action_list_appointments
      - collect: appointment
        choices: {from: appointments, value: id, title: title, if_empty: utter_appointments}
      - action: action_cancel
      - action: utter_cancelled
