# The retail policy of τ²-bench (Sierra Research, MIT), restated as flows. See docs/retail.md.
assistant:
  name: Retail desk
  currency: USD

slots:
  orders: &rows
    type: list
    mappings: [{type: controlled}]
  order: &record
    type: any
    mappings: [{type: controlled}]
  order_id:
    description: the order number
    pattern: '#W\d{7}'
  # The order's latest payment.
  charge: *record
  methods: *rows
  method: *record
  items: *rows
  in_stock: *rows
  profile: *record

responses:
  utter_ask_order_id:
    - text: "Which order is it?"
  utter_no_orders:
    - text: "You have no orders with us."
  utter_not_pending:
    - text: "Only a pending order can be changed or cancelled. Order {order_id} is marked \"{order.status}\"."
  utter_not_delivered:
    - text: "Only a delivered order can be returned or exchanged. Order {order_id} is marked \"{order.status}\"."
  utter_gift_card_short:
    - text: "That gift card does not hold enough."
  utter_order:
    - text: "Order {order_id} is marked \"{order.status}\", and is addressed to {order.address}.\n{order.items}"
  utter_profile:
    - text: "Your email is {profile.email}, and your default address is {profile.address}. You can pay with:\n{methods}"

actions:
  action_get_profile:
    effect: read
    http:
      url: ${RETAIL_URL}/users/{customer.id}
      set:
        profile: "{email: email, address: address}"
        methods: payment_methods
        orders: "orders[].{id: order_id, title: join('', [order_id, ' (', status, ')'])}"
  action_get_order:
    effect: read
    http:
      url: ${RETAIL_URL}/orders/{order_id}
      set:
        order: "{status: status, address: address, items: items}"
        charge: "payment_history[?transaction_type == 'payment'] | [-1]"
        methods: user.payment_methods
        in_stock: "products[].variants[] | [?available].item_id"

flows:
  # The backend hands out any order, so this list is all that keeps customers to their own.
  choose_order:
    if: false
    steps:
      - action: action_get_profile
      - collect: order_id
        choices: {from: orders, value: id, title: title, if_empty: utter_no_orders}
      - action: action_get_order

  show_order:
    name: See an order
    description: Show an order's status, address and items.
    examples: [where is my order, what is in my order, show me an order, what is the status of my purchase]
    steps:
      - call: choose_order
      - action: utter_order

  show_profile:
    name: See my profile
    description: Show the customer's email, default address and payment methods.
    examples: [show my account, which cards do you have for me, how much is on my gift card, what email do you have]
    steps:
      - action: action_get_profile
      - action: utter_profile
