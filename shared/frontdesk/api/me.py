"""A customer's own approvals, memories and data."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from frontdesk.api.callers import TheCustomer, TheDesk
from frontdesk.api.fields import PathId
from frontdesk.clock import Deadline, iso
from frontdesk.errors import NotFound
from frontdesk.memory.profile import Account, Profile, change_profile
from frontdesk.operations.operation import Status

router = APIRouter(prefix="/me", tags=["customer"])


class Withdrawal(BaseModel):
    approval_id: str
    status: Status


class MemoryView(BaseModel):
    id: str
    key: str
    value: str
    kind: str
    at: str


class Memories(BaseModel):
    memories: list[MemoryView]


@router.post("/approvals/{approval_id}/withdraw")
def withdraw(approval_id: PathId, desk: TheDesk, customer: TheCustomer) -> Withdrawal:
    """Take back a request that staff have not decided yet."""
    return Withdrawal(approval_id=approval_id, status=desk.approvals.withdraw(approval_id, customer).status)


@router.get("/memories")
def memories(desk: TheDesk, customer: TheCustomer) -> Memories:
    """What is remembered across conversations."""
    kept = Account.read(desk.store, desk.hasher.pseudonym(customer.id)).profile.memories
    return Memories(memories=[MemoryView(**memory.model_dump() | {"at": iso(memory.at)}) for memory in kept])


@router.delete("/memories/{memory_id}", status_code=204)
def forget(memory_id: PathId, desk: TheDesk, customer: TheCustomer) -> None:
    """Delete one memory."""

    def change(profile: Profile) -> None:
        if all(memory.id != memory_id for memory in profile.memories):
            raise NotFound("There is no memory with that id.")
        profile.memories = [memory for memory in profile.memories if memory.id != memory_id]

    change_profile(desk.store, desk.hasher.pseudonym(customer.id), change)


@router.get("/export")
def export(desk: TheDesk, customer: TheCustomer) -> dict[str, Any]:
    """Everything that is kept about the customer."""
    return desk.personal.export(desk.hasher.pseudonym(customer.id))


@router.delete("", status_code=204)
def erase(desk: TheDesk, customer: TheCustomer) -> None:
    """Erase the customer's conversations and memories. 409 while an operation is open."""
    desk.personal.erase(desk.hasher.pseudonym(customer.id), Deadline(desk.settings.work_seconds))
