"""Pays money back. The backend keeps its own rules too, as a real one should."""

from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ...actions.backend import Account, Refused, ShopWrite
from ...actions.catalogue import PRODUCTS


class Refund(ShopWrite):
    name = "action_refund"

    def apply(self, account: Account, args: Mapping[str, Any]) -> None:
        order = account.order(args["order_id"], "delivered")
        skus = [item["sku"] for item in args["items"]]
        if order["refunded"]:
            raise Refused(409, "the order has been refunded")
        if not Counter(skus) <= Counter(order["skus"]):
            raise Refused(422, "an item is not in the order")
        if Decimal(args["amount"]) > sum(Decimal(PRODUCTS[sku].price) for sku in skus):
            raise Refused(422, "the amount is more than the items cost")
        order["refunded"] = args["amount"]


class Compensate(ShopWrite):
    name = "action_compensate"

    def apply(self, account: Account, args: Mapping[str, Any]) -> None:
        order = account.order(args["order_id"], "delivered")
        if order["compensated"]:
            raise Refused(409, "the order has been compensated")
        order["compensated"] = args["amount"]
