test_cases:
  - test_case: a called flow returns to its caller, which sees its slots
    steps:
      - user: dress me
      - flow_started: paint
      - user: red
      - bot: "Colour: red."
      - user: large
      - bot: "Colour: red. Size: large."
      - flow_completed: dress

  - test_case: a correction goes back into a called flow that has returned
    steps:
      - user: dress me
      - user: red
      - user: sorry, I meant blue
      - bot: "Colour: blue."
      - user: small
      - bot: "Colour: blue. Size: small."

  - test_case: a link ends its flow and hands on the slots that the next one collects
    steps:
      - user: forward this
      - user: green
      - flow_completed: forward
      - flow_started: paint
      - bot: "Colour: green."
      - status: done

  - test_case: the first branch that holds is taken, and nested steps do not fall through
    customer: {id: ada, claims: {tier: gold}}
    steps:
      - user: get a quote
      - user: fifty
      - utter: utter_bulk
      - bot_did_not_utter: {text_matches: Gold|Retail|Total}
      - flow_completed: quote

  - test_case: a branch reads the customer's claims, and rejoins by id
    customer: {id: ada, claims: {tier: gold}}
    steps:
      - user: get a quote
      - user: 2
      - utter: utter_gold
      - utter: utter_total
      - bot_did_not_utter: {utter_name: utter_retail}

  - test_case: else is taken when no branch holds, and set_slots runs in order in decimals
    steps:
      - user: get a quote
      - user: 1
      - utter: utter_retail
      - bot: "Total: $0.30."

  - test_case: a flow starts when its guard holds
    customer: {id: ada, claims: {tier: gold}}
    steps: [{user: enter lounge}, {utter: utter_gold}]

  - test_case: a flow whose guard fails is not started, even by the model
    steps:
      - user: may I sit somewhere nicer
        commands: [{trigger_flow: lounge}, {trigger_flow: insist}]
      - no_flow_started: true

  - test_case: the slot's rejections and the step's each explain, and ask again
    steps:
      - user: get a quote
      - user: 0
      - utter: utter_too_few
      - utter: utter_ask_quantity
      - user: 101
      - utter: utter_too_many
      - utter: utter_ask_quantity
      - slot_was_not_set: quantity
      - user: 100
      - utter: utter_bulk

  - test_case: an action may word the question
    stubs: {action_ask_size: {responses: [{text: "Small or large?"}]}}
    steps:
      - user: measure up
      - bot: Small or large?
      - user: small
      - flow_completed: measure

  - test_case: a date is read against the conversation's day, and an optional question can be skipped
    now: 2027-03-01T09:00
    steps:
      - user: book a visit
      - user: tomorrow
      - button: Skip
      - bot: "Booked March 2, 2027. Note: ."

  - test_case: each round of a for_each asks afresh, and the answers are gathered in order
    steps:
      - user: decorate every room
      - user: blue
      - utter: utter_ask_colour
      - user: red
      - bot: "blue\nred"

  - test_case: a for_each over nothing gathers an empty list
    steps: [{user: empty house}, {bot: "Total: $0.00."}]

  - test_case: on_error hears of a refusal, and the steps after the action do not run
    stubs: {action_look: {status: 404}}
    steps:
      - user: inspect warehouse
      - bot: Refused with 404.
      - bot_did_not_utter: {utter_name: utter_end}

  - test_case: an outage is not a refusal
    stubs: {action_look: {status: 503}}
    steps:
      - user: inspect warehouse
      - utter: utter_default_service_unavailable
      - bot_did_not_utter: {text_matches: Refused|The end}
