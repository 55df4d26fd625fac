flows:
  pattern_completed:  # warning: `pattern_completed` -> never runs
    description: Offer more help.
    steps:
      - noop: true
        next:
          - if: context.previous_flow_name != "book a table"
            then: [{action: utter_can_do_something_else, next: END}]
          - else: END
