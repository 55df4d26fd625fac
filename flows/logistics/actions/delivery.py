"""Changes to a delivery, each possible until the order ships."""

from collections.abc import Mapping
from typing import Any

from ...actions.backend import Account, ShopWrite


class _Change(ShopWrite):
    field: str

    def apply(self, account: Account, args: Mapping[str, Any]) -> None:
        account.order(args["order_id"], "processing")[self.field] = args[self.field]


class ChangeRecipient(_Change):
    name, field = "action_change_recipient", "recipient"


class ChangePhone(_Change):
    name, field = "action_change_phone", "phone"


class ChangeAddress(_Change):
    name, field = "action_change_address", "address"
