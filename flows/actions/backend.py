"""A stand-in for a real shop's backend, kept in the configured store. A real shop would declare `http` actions."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from frontdesk import Action, ActionResult, Domain, Records, Tracker

from .catalogue import first_orders

_DOCUMENT = "shop"


class Refused(Exception):
    def __init__(self, status: int, reason: str) -> None:
        self.result = ActionResult(success=False, status=status, body={"error": reason})


class Account:
    """One customer's side of the shop. `records` holds nobody else's, so another's order is simply not found."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.orders: dict[str, dict[str, Any]] = document.setdefault("orders", first_orders())
        self.cases: list[dict[str, Any]] = document.setdefault("cases", [])
        self.answers: dict[str, dict[str, Any]] = document.setdefault("answers", {})

    @classmethod
    def read(cls, records: Records) -> "Account":
        return cls(records.read(_DOCUMENT))

    def order(self, id: str, status: str | None = None) -> dict[str, Any]:
        if id not in self.orders:
            raise Refused(404, "no such order")
        if status not in (None, self.orders[id]["status"]):
            raise Refused(409, f"the order is {self.orders[id]['status']}")
        return self.orders[id]


class ShopWrite(Action):
    """A change is stored together with its idempotency key, so sending it again only repeats the answer."""

    @abstractmethod
    def apply(self, account: Account, args: Mapping[str, Any]) -> dict[str, Any] | None:
        """Make the change, or raise Refused. Return any slots to set."""

    async def run(self, tracker: Tracker, domain: Domain, **kwargs: Any) -> ActionResult:
        def change(document: dict[str, Any]) -> dict[str, Any]:
            account, key = Account(document), kwargs["idempotency_key"]
            if key not in account.answers:
                account.answers[key] = self.apply(account, kwargs["args"]) or {}
            return account.answers[key]

        try:
            return ActionResult(slots=kwargs["records"].update(_DOCUMENT, change))
        except Refused as refusal:
            return refusal.result
