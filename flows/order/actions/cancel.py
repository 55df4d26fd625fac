from collections.abc import Mapping
from typing import Any

from ...actions.backend import Account, ShopWrite


class CancelOrder(ShopWrite):
    name = "action_cancel_order"

    def apply(self, account: Account, args: Mapping[str, Any]) -> None:
        account.order(args["order_id"], "processing")["status"] = "cancelled"
