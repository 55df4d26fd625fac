"""Reads the customer's orders."""

from decimal import Decimal
from typing import Any

from frontdesk import Action, ActionResult, Domain, Tracker

from .backend import Account, Refused
from .catalogue import PRODUCTS

_STATUSES = {
    "en": {"processing": "being packed", "shipped": "on its way", "delivered": "delivered", "cancelled": "cancelled"},
    "zh": {"processing": "正在打包", "shipped": "正在运送", "delivered": "已送达", "cancelled": "已取消"},
}


class ListOrders(Action):
    name = "action_list_orders"

    async def run(self, tracker: Tracker, domain: Domain, **kwargs: Any) -> ActionResult:
        rows = []
        for id, order in Account.read(kwargs["records"]).orders.items():
            names = ", ".join(PRODUCTS[sku].name[tracker.language] for sku in dict.fromkeys(order["skus"]))
            title = f"{id}: {names} ({_STATUSES[tracker.language][order['status']]})"
            rows.append({"id": id, "title": title, "refunded": order["refunded"]})
        return ActionResult().set_slot("orders", rows)


class GetOrder(Action):
    name = "action_get_order"

    async def run(self, tracker: Tracker, domain: Domain, **kwargs: Any) -> ActionResult:
        try:
            order = Account.read(kwargs["records"]).order(kwargs["args"]["order_id"])
        except Refused as refusal:
            return refusal.result
        items = [
            {"sku": sku, "price": product.price, "title": f"{product.name[tracker.language]} (${product.price})"}
            for sku in order["skus"]
            for product in [PRODUCTS[sku]]
        ]
        total = sum(Decimal(item["price"]) for item in items)
        return ActionResult(
            slots={"order": order, "order_items": items, "order_total": total, "order_status": order["status"]}
        )
