"""What the sample shop sells, and the orders that each new customer starts with."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Product:
    price: str
    stock: int
    # By language.
    name: dict[str, str]
    about: dict[str, str]


PRODUCTS = {
    "kettle": Product(
        "39.90",
        41,
        {"en": "Electric kettle", "zh": "电热水壶"},
        {
            "en": "1.7 litres, stainless steel, and it switches itself off.",
            "zh": "1.7 升，不锈钢材质，水开自动断电。",
        },
    ),
    "mug": Product(
        "10.00",
        260,
        {"en": "Stoneware mug", "zh": "陶瓷马克杯"},
        {"en": "350 ml, safe in the dishwasher and microwave.", "zh": "350 毫升，可用于洗碗机和微波炉。"},
    ),
    "mixer": Product(
        "389.00",
        7,
        {"en": "Stand mixer", "zh": "厨师机"},
        {"en": "800 W, ten speeds, with a whisk and a dough hook.", "zh": "800 瓦，十档调速，配打蛋器和和面钩。"},
    ),
    "pan": Product(
        "61.00",
        18,
        {"en": "Cast-iron pan", "zh": "铸铁煎锅"},
        {"en": "28 cm, for any hob or oven. Wash it by hand.", "zh": "28 厘米，适用于各种炉灶和烤箱，请手洗。"},
    ),
    "lamp": Product(
        "74.50",
        0,
        {"en": "Desk lamp", "zh": "台灯"},
        {"en": "A dimmable LED with a USB-C socket in its base.", "zh": "LED 可调光，底座带 USB-C 接口。"},
    ),
    "espresso": Product(
        "1299.00",
        3,
        {"en": "Espresso machine", "zh": "意式咖啡机"},
        {"en": "Two boilers, a built-in grinder and a steam wand.", "zh": "双锅炉，内置磨豆机，带蒸汽棒。"},
    ),
}


def first_orders() -> dict[str, dict[str, Any]]:
    """Ages are fixed, so that the sample never grows too old to refund."""
    delivery = {"recipient": "Sample Customer", "phone": "+1 202 555 0143", "address": "12 Orchard Row, Springfield"}
    orders: dict[str, dict[str, Any]] = {
        "1001": {"status": "delivered", "days_ago": 5, "skus": ["kettle", "mug", "mug"]},
        "1002": {"status": "delivered", "days_ago": 12, "skus": ["mixer", "pan"], "late": True},
        "1003": {"status": "shipped", "days_ago": 2, "skus": ["lamp"]},
        "1004": {"status": "processing", "days_ago": 0, "skus": ["pan", "mug"]},
        "1005": {"status": "delivered", "days_ago": 45, "skus": ["espresso"]},
        "1006": {"status": "processing", "days_ago": 0, "skus": ["lamp", "mug"]},
    }
    blank = {"late": False, "refunded": None, "compensated": None}
    return {id: {"id": id, "tracking": f"HH{id}US", **delivery, **blank, **order} for id, order in orders.items()}
