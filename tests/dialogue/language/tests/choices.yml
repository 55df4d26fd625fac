test_cases:
  - test_case: a row is chosen by its button, its value or a word of its title
    steps:
      - user: choose something
      - button: Iron pan
      - bot: P is Iron pan.
      - user: choose something
      - user: L
      - bot: L is Iron lamp.
      - user: choose something
      - user: the mug please
      - bot: M is Blue mug.

  - test_case: words that fit several rows narrow the question to them
    steps:
      - user: choose something
      - user: the iron one
      - bot_uttered: {utter_name: utter_default_which_of_these, buttons: [Iron pan, Iron lamp]}
      - user: the second
      - bot: L is Iron lamp.

  - test_case: a row that the filter leaves out is neither offered nor accepted
    steps:
      - user: only available goods
      - bot_uttered: {buttons: [Blue mug, Blue mug, Iron lamp]}
      - user: pan
      - slot_was_not_set: one
      - utter: utter_ask_one

  - test_case: with no rows the flow ends and says why
    steps: [{user: luxury range}, {utter: utter_sold_out}, {status: done}]

  - test_case: a list takes duplicates, but each row only once
    steps:
      - user: fill basket
      - user: mug
      - user: mug
      - bot_uttered: {buttons: [Iron pan, Iron lamp, That's all]}
      - user: mug
      - utter: utter_default_not_understood
      - user: that's all
      - bot: "Total: $0.20."

  - test_case: both takes every identical row
    steps:
      - user: fill basket
      - user: both mugs and the lamp
      - user: no
      - bot: "Total: $0.40."

  - test_case: a count takes that many identical rows
    steps:
      - user: fill basket
      - user: 2 mugs
      - bot: "So far:\nBlue mug\nBlue mug\nAnything else?"

  - test_case: a list cannot be finished empty, and can be taken whole
    steps:
      - user: fill basket
      - user: that's all
      - utter: utter_default_cannot_skip
      - user: all of them
      - bot: "Total: $20.40."

  - test_case: second thoughts about a row at the confirmation open the list again
    steps:
      - user: fill basket
      - user: everything
      - user: no wait, just the lamp
      - utter: utter_ask_basket
      - user: lamp
      - button: That's all
      - bot: "Total: $0.20."
      - status: awaiting_confirmation
