# A write in a called flow that does not go through. A handler lets the caller go on, but never in silence.
stub_custom_actions: {action_insure: {}}

test_cases:
  - test_case: with no handler, declining in a called flow ends the caller too
    steps:
      - user: mandatory cover
      - user: no
      - utter: utter_default_declined
      - bot_did_not_utter: {utter_name: utter_end}

  - test_case: a handler that speaks is the only explanation, and the caller goes on
    steps:
      - user: courteous purchase
      - user: no
      - utter: utter_uninsured
      - utter: utter_end
      - bot_did_not_utter: {utter_name: utter_default_declined}
      - flow_completed: politely
      - user: courteous purchase
      - user: yes
      - reject: support
      - utter: utter_uninsured
      - bot_did_not_utter: {utter_name: utter_default_operation_rejected}

  - test_case: a silent on_declined is explained before the caller goes on
    steps:
      - user: silent checkout
      - user: no
      - utter: utter_default_declined
      - utter: utter_end
      - bot_did_not_utter: {utter_name: utter_insured}

  - test_case: a silent on_declined with no caller is not an empty reply
    steps: [{user: quiet offer}, {user: no}, {utter: utter_default_declined}]

  - test_case: what a caller says does not hide a rejection or an expiry
    steps:
      - user: silent checkout
      - user: yes
      - reject: support
      - utter: utter_default_operation_rejected
      - utter: utter_end
      - user: silent checkout
      - user: yes
      - wait: 2h
      - utter: utter_default_operation_expired
      - utter: utter_end

  - test_case: an approved write in a called flow goes on to the end of the caller
    steps:
      - user: silent checkout
      - user: yes
      - approve: support
      - utter: utter_insured
      - utter: utter_end
