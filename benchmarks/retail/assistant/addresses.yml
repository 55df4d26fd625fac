slots:
  street: {description: the house number and street, mask: true}
  unit: {description: the suite or apartment, mask: true}
  city: {description: the city, mask: true}
  state: {description: the two-letter state, pattern: '[A-Z]{2}'}
  zip: {description: the postal code, pattern: '\d{5}', mask: true}
  country: {description: the country}
  address:
    type: any
    mask: true
    mappings: [{type: controlled}]

responses:
  utter_ask_street:
    - text: "What is the new street address?"
  utter_ask_unit:
    - text: "Is there a suite or apartment?"
  utter_ask_city:
    - text: "Which city?"
  utter_ask_state:
    - text: "Which state, in two letters?"
  utter_ask_zip:
    - text: "What is the ZIP code?"
  utter_ask_country:
    - text: "Which country?"
  utter_confirm_order_address:
    - text: "Send order {order_id} to this address?\n{street} {unit}\n{city}, {state} {zip}, {country}"
  utter_confirm_profile_address:
    - text: "Make this your default address?\n{street} {unit}\n{city}, {state} {zip}, {country}"
  utter_address_changed:
    - text: "The address is changed."

actions:
  action_change_order_address:
    effect: write
    args: [order_id, address]
    confirm: utter_confirm_order_address
    recheck: {action: action_get_order, if: slots.order.status = "pending"}
    http:
      method: PUT
      url: ${RETAIL_URL}/orders/{order_id}/address
      body: "{address}"
  action_change_profile_address:
    effect: write
    args: [address]
    confirm: utter_confirm_profile_address
    http:
      method: PUT
      url: ${RETAIL_URL}/users/{customer.id}/address
      body: "{address}"

flows:
  give_address:
    if: false
    steps:
      - collect: street
      - collect: unit
        optional: true
      - collect: city
      - collect: state
      - collect: zip
      - collect: country
      - set_slots:
          address:
            expr: >-
              {"address1": slots.street, "address2": slots.unit if slots.unit else "", "city": slots.city,
              "state": slots.state, "zip": slots.zip, "country": slots.country}

  change_order_address:
    name: Redirect an order
    description: Change where a pending order is sent.
    examples: [send my order somewhere else, change the shipping address of an order, my order has the wrong address]
    steps:
      - call: choose_order
        next:
          - if: slots.order.status != "pending"
            then: [{action: utter_not_pending}]
          - else: address
      - id: address
        call: give_address
      - action: action_change_order_address
      - action: utter_address_changed

  change_profile_address:
    name: Change my default address
    description: Change the default address in the customer's profile.
    examples: [I have moved, update the address on my account, set a new default address]
    steps:
      - call: give_address
      - action: action_change_profile_address
      - action: utter_address_changed
