"""Staff's route into the audit log."""

from __future__ import annotations

from datetime import date

from fastapi import APIRouter
from pydantic import BaseModel

from frontdesk.api.callers import STAFF_ONLY, TheDesk
from frontdesk.api.fields import Cursor, Limit
from frontdesk.operations.audit import AuditEntry, Kind

router = APIRouter(tags=["staff"], dependencies=STAFF_ONLY)


class AuditPage(BaseModel):
    entries: list[AuditEntry]
    next: str | None


@router.get("/audit")
def audit(
    desk: TheDesk,
    approval_id: Cursor = None,
    action: str | None = None,
    who: str | None = None,
    kind: Kind | None = None,
    decision: str | None = None,
    since: date | None = None,
    until: date | None = None,
    after: Cursor = None,
    limit: Limit = 50,
) -> AuditPage:
    """One operation's entries in order, or else a search, newest first. Dates are UTC, and both are included."""
    if approval_id:
        return AuditPage(entries=desk.ledger.audit.of(approval_id), next=None)
    filters = {"action": action, "who": who, "kind": kind, "decision": decision}
    between = (f"{since}" if since else None, f"{until}~" if until else None)
    found = desk.ledger.audit.search({k: v for k, v in filters.items() if v}, between, after or None, limit)
    return AuditPage(entries=found.items, next=found.next)
