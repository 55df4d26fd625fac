test_cases:
  - test_case: a value given with the request skips its question, and ends with the flow
    steps:
      - user: paint it red
      - bot: "Colour: red."
      - user: paint it
      - utter: utter_ask_colour

  - test_case: a value for a later question is kept until then
    steps:
      - user: dress me
      - user: large
      - utter: utter_ask_colour
      - user: red
      - bot: "Colour: red. Size: large."

  - test_case: a value alone is an answer, even when put as a question
    steps: [{user: paint it}, {user: "how about green?"}, {bot: "Colour: green."}]

  - test_case: ask_before_filling asks although the slot has a value
    slots: {colour: red}
    steps:
      - user: second coat
      - utter: utter_colour_again
      - user: blue
      - bot: "Colour: blue."

  - test_case: only the persisted slots outlive their flow, until a step clears them
    steps:
      - user: save favourite
      - user: green
      - user: small
      - user: dress me
      - bot: "Colour: green."
      - utter: utter_ask_size
      - user: cancel
      - user: wipe clean
      - user: paint it
      - utter: utter_ask_colour

  - test_case: a cancelled flow persists nothing
    steps:
      - user: save favourite
      - user: green
      - user: never mind
      - user: paint it
      - utter: utter_ask_colour

  - test_case: reset_after_flow_ends false keeps the answer
    steps:
      - user: keep shade
      - user: blue
      - user: paint it
      - bot: "Colour: blue."

  - test_case: the model cannot fill a controlled slot
    steps:
      - user: get a quote
      - user: is 3 fine, for a total of 9 dollars?
        commands: [{set_slot: {total: 9}}]
      - slot_was_not_set: total
      - utter: utter_ask_quantity
