"""People to try an assistant as. Their tokens are handed to whoever asks, so they exist only on a laptop."""

from __future__ import annotations

from fastapi import Request
from pydantic import BaseModel

from frontdesk.desk import Desk

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
# A proxy or tunnel sends one of these, and so does a script on another site.
_FROM_ELSEWHERE = ("Origin", "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


class Person(BaseModel):
    id: str
    role: str
    # The most that they may approve, as a decimal or "unlimited". None if no tier names their role.
    limit: str | None
    token: str


def is_demo(request: Request, desk: Desk) -> bool:
    """`serve` sets `state.demo`. The Host header keeps out a site whose name has been pointed at this machine."""
    host = request.headers.get("Host", "").lower()
    name, _, port = host.rpartition(":")
    is_loopback = host in _LOOPBACK or (name in _LOOPBACK and port.isdecimal())
    is_direct = is_loopback and not any(header in request.headers for header in _FROM_ELSEWHERE)
    return getattr(request.app.state, "demo", False) and desk.tokens.are_local and is_direct


def demo_staff(desk: Desk) -> list[Person]:
    """One for each role that the assistant's gates name."""
    gates = [action.approve for action in desk.assistant.actions.values() if action.approve]
    roles: dict[str, str | None] = {}
    for gate in gates:
        for role in (*gate.tiers, *gate.roles):
            roles[role] = roles.get(role) or (str(gate.tiers[role]) if role in gate.tiers else None)
    return [
        Person(id=f"demo-{role}", role=role, limit=limit, token=desk.tokens.issue(f"demo-{role}", [role]))
        for role, limit in (roles or {"support": None}).items()
    ]
