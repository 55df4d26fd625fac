agent:
  description: Refunds, compensation, complaints and support tickets.
  instructions: Sending goods back for money is a refund. Keeping them and getting part of the price is compensation.

slots:
  amount:
    type: money
    mappings: [{type: controlled}]

responses:
  utter_not_delivered:
    - condition: slots.order_status == "processing"
      text: "Order {order_id} hasn't shipped yet, so you can still cancel it free of charge."
      translation: {zh: "订单 {order_id} 尚未发货，您可以免费取消。"}
      buttons:
        - title: Cancel the order
          translation: {zh: 取消订单}
          payload: /cancel_order
    - text: "Order {order_id} is {order_status}. I can only do that for a delivered order."
      translation: {zh: "订单 {order_id} {order_status}，只有已送达的订单才能办理。"}
