agent:
  description: Answers questions about products and the shop's policies.

slots:
  product:
    type: categorical
    description: the product that the customer asks about
    values: [kettle, mug, mixer, pan, lamp, espresso]
    synonyms:
      kettle: [kettles, 水壶]
      mug: [mugs, cup, cups, 杯子, 马克杯]
      mixer: [mixers, 搅拌机]
      pan: [pans, skillet, 锅]
      lamp: [lamps, 灯]
      espresso: [coffee machine, coffee maker, 咖啡机]
    translation:
      en: {kettle: Electric kettle, mug: Stoneware mug, mixer: Stand mixer, pan: Cast-iron pan, lamp: Desk lamp, espresso: Espresso machine}
      zh: {kettle: 电热水壶, mug: 陶瓷马克杯, mixer: 厨师机, pan: 铸铁煎锅, lamp: 台灯, espresso: 意式咖啡机}
  product_about:
    type: text
    mappings: [{type: controlled}]
  product_price:
    type: money
    mappings: [{type: controlled}]
  in_stock:
    type: bool
    mappings: [{type: controlled}]

responses:
  utter_ask_product:
    - text: "Which product would you like to know about?"
      translation: {zh: "您想了解哪件商品？"}
  utter_product:
    - condition: slots.in_stock
      text: "{product}, {product_price}, in stock. {product_about}"
      translation: {zh: "{product}，{product_price}，有货。{product_about}"}
    - text: "{product}, {product_price}, sold out for now. {product_about}"
      translation: {zh: "{product}，{product_price}，暂时缺货。{product_about}"}

actions:
  action_get_product:
    effect: read
    args: [product]
    sets: [product_about, product_price, in_stock]

flows:
  product_question:
    name: Ask about a product
    translation: {zh: {name: 商品咨询}}
    description: Give a product's price, stock and details.
    examples:
      - tell me about a product
      - how much is the kettle
      - is the desk lamp in stock
      - what do you sell
      - can the mug go in the dishwasher
      - how powerful is the stand mixer
      - what size is the pan
      - does the espresso machine have a grinder
      - I have a question about an item
      - what does the coffee machine cost
      - when will the lamp be back in stock
      - 商品咨询
      - 水壶多少钱
      - 台灯有货吗
      - 你们卖什么
      - 介绍一下咖啡机
    steps:
      - collect: product
      - action: action_get_product
      - action: utter_product

  # Its examples keep "what is your refund policy" from starting a refund.
  policy_question:
    name: Shop policies
    translation: {zh: {name: 店铺政策}}
    description: Answer a general question about the rules for returns, shipping, payment or warranty.
    examples:
      - what is your return policy
      - what are the rules for refunds
      - how many days do I have to return something
      - how long does shipping take
      - how much does delivery cost
      - do you offer express shipping
      - do you ship abroad
      - which payment methods do you accept
      - can I pay with PayPal
      - what does the warranty cover
      - is there a fee for cancelling
      - do you do exchanges
      - let me read the refund policy
      - when am I entitled to a refund
      - in which situations do you give money back
      - do you have a money-back guarantee
      - how many days do refunds take to reach a card
      - what shipping options are there
      - show me the delivery methods on offer
      - which kinds of delivery can I pick
      - what are your usual delivery times
      - what ways are there to pay
      - is Apple Pay an option at checkout
      - can I pay by bank transfer
      - do you take credit cards
      - does cancelling cost anything
      - is there a penalty if I cancel
      - how long is the warranty
      - 退货政策是什么
      - 运费是多少
      - 一般几天能送到
      - 支持哪些付款方式
      - 保修期多久
    steps:
      - action: action_search_enterprise_knowledge
