version: "3.1"
flows:
  book_table:
    name: book a table
    description: Reserve a table at the restaurant.
    always_include_in_prompt: true  # warning: (used 2 times)
    nlu_trigger:  # warning: `nlu_trigger` -> `examples`
      - intent: {name: book, confidence_threshold: 0.9}
    persisted_slots: [guest_name]
    steps:
      - call: identify_guest
      - collect: party_size
        description: how many people are coming
        rejections:
          - if: slots.party_size < 1
            utter: utter_too_few
        next:
          - if: slots.party_size > 8
            then:
              - action: utter_large_party
              - link: pattern_human_handoff  # warning: pattern_human_handoff -> action_human_handoff
          - else: ask_area
      - id: ask_area
        collect: area
        silence_timeout: 10  # warning: `silence_timeout`
      - collect: is_sure
        ask_before_filling: true
        next:
          - if: slots.is_sure and slots.party_size > 0 or slots.area is "bar"  # warning: in Rasa -> brackets
            then: booked
          - if: slots.area is undefined  # warning: `undefined` -> = null
            then: END
          - else:
              - set_slots:
                  - area: null
                next: ask_area
      - id: booked
        action: utter_booked

  identify_guest:
    description: Ask who the booking is for.
    if: False
    steps:
      - collect: guest_name

  list_bookings:
    description: List the guest's bookings.
    always_include_in_prompt: false
    steps:
      - action: action_list_bookings
      - noop: true
        next:
          - if: not slots.bookings or ({"bar" "terrace"} contains slots.area and slots.is_sure)
            then: END
          - else:
              - action: utter_bookings
                next: END
