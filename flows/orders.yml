# Finding an order, which every agent needs.
slots:
  order_id:
    type: text
    description: the order number
    pattern: '\d{4,8}'
  orders:
    type: list
    mappings: [{type: controlled}]
  order:
    type: any
    mappings: [{type: controlled}]
  order_items:
    type: list
    mappings: [{type: controlled}]
  order_total:
    type: money
    mappings: [{type: controlled}]
  order_status:
    type: categorical
    values: [processing, shipped, delivered, cancelled]
    translation:
      en: {processing: being packed, shipped: on its way}
      zh: {processing: 正在打包, shipped: 正在运送, delivered: 已送达, cancelled: 已取消}
    mappings: [{type: controlled}]

responses:
  utter_ask_order_id:
    - text: "Which order is it?"
      translation: {zh: "请问是哪个订单？"}
  utter_too_late_to_change:
    - text: "Order {order_id} is {order_status}, so it can no longer be changed."
      translation: {zh: "订单 {order_id} {order_status}，已无法更改。"}

actions:
  action_list_orders:
    effect: read
    sets: [orders]
  action_get_order:
    effect: read
    args: [order_id]
    sets: [order, order_items, order_total, order_status]

flows:
  choose_order:
    # Only other flows can start it.
    if: false
    steps:
      - action: action_list_orders
      - collect: order_id
        choices: {from: orders, value: id, title: title}
      - action: action_get_order
