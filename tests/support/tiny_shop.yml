# The assistant that most engine tests run. tests/support/backend.py is its backend.
assistant:
  name: Test shop
  default_permissions: [refund:apply]

slots:
  order_id: {type: text, description: the order number, pattern: '\d{4,8}'}
  reason: {type: categorical, values: [damaged, wrong item, changed my mind]}
  address: {type: text, description: the new delivery address}
  order_status: {type: text, mappings: [{type: controlled}]}
  amount: {type: money, mappings: [{type: controlled}]}

responses:
  utter_ask_order_id: [{text: "What is the order number?"}]
  utter_ask_reason: [{text: "What went wrong?"}]
  utter_ask_address: [{text: "What is the new address?"}]
  utter_status: [{text: "Order {order_id} is {order_status}."}]
  utter_no_such_order: [{text: "There is no order {order_id}."}]
  utter_not_delivered: [{text: "Order {order_id} has not arrived yet."}]
  utter_confirm_refund: [{text: "Refund {amount} for order {order_id} ({reason})?"}]
  utter_refunded: [{text: "Refunded {amount} for order {order_id}."}]
  utter_confirm_address: [{text: "Send order {order_id} to {address}?"}]
  utter_address_changed: [{text: "Order {order_id} now goes to {address}."}]

actions:
  action_get_order:
    effect: read
    http:
      url: ${SHOP_URL}/customers/{customer.id}/orders/{order_id}
      set: {order_status: status, amount: total}
  action_change_address:
    effect: write
    args: [order_id, address]
    confirm: utter_confirm_address
    http: {method: POST, url: "${SHOP_URL}/customers/{customer.id}/address-changes"}
  action_refund:
    effect: sensitive
    args: [order_id, amount, reason]
    permission: refund:apply
    confirm: utter_confirm_refund
    idempotent: true
    once_per: [order_id]
    approve:
      amount: amount
      tiers: {support: 100, supervisor: 1000, finance: unlimited}
      editable: [amount]
      expires_in: ${APPROVAL_TTL:-24h}
    http: {method: POST, url: "${SHOP_URL}/customers/{customer.id}/refunds"}

flows:
  track_order:
    description: Say where an order is.
    examples: [where is my order, where is my parcel, track an order, has it shipped yet, order status]
    steps:
      - collect: order_id
      - action: action_get_order
        on_error: [{action: utter_no_such_order, next: END}]
      - action: utter_status

  change_address:
    description: Send an order to another address.
    examples: [change my address, deliver to a different address, the address is wrong, I am moving]
    steps:
      - collect: order_id
      - action: action_get_order
        on_error: [{action: utter_no_such_order, next: END}]
      - collect: address
        ask_before_filling: true
      - action: action_change_address
      - action: utter_address_changed

  refund_order:
    description: Pay back the price of a delivered order.
    examples: [I want a refund, refund an order, can I have my money back, I need to return something]
    steps:
      - collect: order_id
      - action: action_get_order
        on_error: [{action: utter_no_such_order, next: END}]
        next:
          - if: slots.order_status == "delivered"
            then: reason
          - else: [{action: utter_not_delivered, next: END}]
      - id: reason
        collect: reason
      - action: action_refund
      - action: utter_refunded
