"""Complaints and support tickets."""

from collections.abc import Mapping
from typing import Any

from ...actions.backend import Account, Refused, ShopWrite


def _open(account: Account, prefix: str, text: str) -> dict[str, Any]:
    id = f"{prefix}-{len(account.cases) + 1}"
    account.cases.append({"id": id, "text": text, "escalated": False})
    return {"case_id": id}


class FileComplaint(ShopWrite):
    name = "action_file_complaint"

    def apply(self, account: Account, args: Mapping[str, Any]) -> dict[str, Any]:
        return _open(account, "C", args["complaint"])


class OpenTicket(ShopWrite):
    name = "action_open_ticket"

    def apply(self, account: Account, args: Mapping[str, Any]) -> dict[str, Any]:
        return _open(account, "T", args["issue"])


class EscalateComplaint(ShopWrite):
    name = "action_escalate_complaint"

    def apply(self, account: Account, args: Mapping[str, Any]) -> None:
        case = next((case for case in account.cases if case["id"] == args["case_id"]), None)
        if case is None:
            raise Refused(404, "no such complaint")
        case["escalated"] = True
