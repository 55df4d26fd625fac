"""`choices` that come from an expression."""

import pytest

SIZES = """
slots:
  stock: {type: any, initial_value: {sizes: [{name: small, left: 0}, {name: medium, left: 2}, {name: large, left: 5}]}}
  wanted: {type: float}
  size: {mappings: [{type: controlled}]}
responses:
  utter_ask_wanted: [{text: "How many?"}]
  utter_ask_size: [{text: "Which size?"}]
  utter_sold_out: [{text: "No size has {wanted} left."}]
  utter_reserved: [{text: "Reserved in {size}."}]
flows:
  reserve:
    name: Reserve
    steps:
      - collect: wanted
      - collect: size
        choices:
          from: "[size for size in slots.stock.sizes if size.left >= slots.wanted]"
          value: name
          if_empty: utter_sold_out
      - action: utter_reserved
"""


@pytest.fixture
def ada(write, open_site):
    ada = open_site(write(SIZES)).customer()
    ada.say("help")
    ada.press("Reserve")
    return ada


def test_only_the_rows_that_an_expression_keeps_are_offered(ada):
    ada.say("2")
    assert list(ada.buttons) == ["medium", "large"]
    assert ada.press("medium")["answer"] == "Reserved in medium."


def test_a_row_that_was_left_out_cannot_be_typed(ada):
    assert ada.say("3", "medium")["status"] == "awaiting_input"
    assert ada.say("large")["answer"] == "Reserved in large."


def test_with_no_rows_the_flow_ends_in_the_authors_words(ada):
    reply = ada.say("6")
    assert (reply["status"], reply["answer"]) == ("done", "No size has 6 left.")


def test_the_checker_reads_the_expression_and_the_response(marked):
    marked("""
        slots: {sizes: {type: list, initial_value: []}, stock: {type: any}, size: {}}
        responses: {utter_ask_size: [{text: "Which size?"}]}
        flows:
          reserve:
            steps:
              - collect: size
                choices:
                  from: "[s for s in slots.sises if s.left]"  # error: `sises` -> `sizes`
                  if_empty: utter_sold_out  # error: `utter_sold_out`
              - collect: size
                choices: {from: "[s for s in"}  # error: not a valid expression
              - collect: size  # warning: Nothing in `reserve` sets `stock`
                choices: {from: slots.stock.sizes}
    """)
