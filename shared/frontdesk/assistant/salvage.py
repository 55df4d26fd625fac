"""Keeps what can be read of a broken flow, so that one bad step hides neither its other faults nor its picture."""

from __future__ import annotations

import copy
from typing import Any

from pydantic import ValidationError

from frontdesk.assistant.schema.flows import FlowSpec

_ROUNDS = 20
_STEP_LISTS = ("steps", "<steps>")


def readable_part(written: Any) -> FlowSpec | None:
    """The flow without the keys that are at fault, and with a `noop` for each step that is beyond that."""
    flow = copy.deepcopy(written)
    for _ in range(_ROUNDS):
        try:
            return FlowSpec.model_validate(flow)
        except ValidationError as error:
            if not isinstance(flow, dict):
                return None
            # A list whose items are invalid is also reported as empty, so that complaint waits for the others.
            problems = [problem for problem in error.errors() if problem["type"] != "too_short"] or error.errors()
            for problem in problems:
                _cut(flow, problem["loc"])
    return None


def _cut(flow: dict[str, Any], where: tuple[str | int, ...]) -> None:
    """Remove the key of the innermost step that `where` passes through, or else blank that step."""
    owner, key = flow, where[0] if where else None
    value: Any = flow
    for index, part in enumerate(where):
        if isinstance(part, str) and part.startswith("<"):
            continue
        try:
            parent, value = value, value[part]
        except (LookupError, TypeError):
            break
        if isinstance(part, int) and where[index - 1] in _STEP_LISTS:
            owner = value = parent[part] = value if isinstance(value, dict) else {}
            key = where[index + 1] if index + 1 < len(where) else None
    if isinstance(key, str):
        owner.pop(key, None)
    elif owner is not flow:
        for name in owner.keys() - {"id", "next"}:
            del owner[name]
        owner["noop"] = True
