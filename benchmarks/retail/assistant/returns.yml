responses:
  utter_ask_returned:
    - text: "Which items are you returning?"
  utter_ask_refund_method:
    - text: "Where should the refund go?"
  utter_confirm_return:
    - text: "Return these from order {order_id}, with the refund to {method}?\n{items}"
  utter_return_requested:
    - text: "Your return is registered. We will email you how to send the items back."

actions:
  action_return:
    effect: write
    args: [order_id, items, method]
    confirm: utter_confirm_return
    once_per: [order_id]
    once_group: delivered_order
    recheck: {action: action_get_order, if: slots.order.status = "delivered"}
    http:
      method: POST
      url: ${RETAIL_URL}/orders/{order_id}/return
      body: {item_ids: "{items.item_id}", payment_method_id: "{method.id}"}

flows:
  return_items:
    name: Return items
    description: Return items of a delivered order for a refund.
    examples: [I want to return something, send items back for a refund, give me my money back]
    steps:
      - call: choose_order
        next:
          - if: slots.order.status != "delivered"
            then: [{action: utter_not_delivered}]
          - else: items
      - id: items
        collect: items
        utter: utter_ask_returned
        choices: {from: slots.order.items, title: title}
      - collect: method
        utter: utter_ask_refund_method
        choices:
          from: '[m for m in slots.methods if m.id = slots.charge.payment_method_id or m.source = "gift_card"]'
          title: title
      - action: action_return
      - action: utter_return_requested
