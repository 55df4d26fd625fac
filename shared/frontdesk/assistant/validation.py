"""Turns pydantic's complaints into faults with a line and a fix."""

from __future__ import annotations

from collections.abc import Iterator

from pydantic import ValidationError

from frontdesk.assistant.faults import Fault, KeyPath, suggest
from frontdesk.assistant.schema.base import Spec
from frontdesk.assistant.source import Document

_EXPECTED = {
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "a mapping of keys to values",
    "model_type": "a mapping of keys to values",
    "string_type": "text; quote it if it starts with `{` or holds `: `",
}


def explain(error: ValidationError, document: Document, path: KeyPath) -> Iterator[Fault]:
    problems = error.errors()
    for problem in problems:
        kind, where = problem["type"], problem["loc"]
        # A list whose only item is invalid is also reported as empty.
        if kind == "too_short" and any(other["loc"][: len(where)] == where != other["loc"] for other in problems):
            continue
        place = document.place((*path, *where))
        owner = ".".join(map(str, path))
        key = next((part for part in reversed(where) if isinstance(part, str) and part.isidentifier()), "")
        subject = f"`{key}` in `{owner}`" if key else f"`{owner}`"
        if kind == "extra_forbidden":
            key = str(where[-1])
            fix = suggest(key, _keys() - {key}, "Remove it, or check its indentation.")
            yield Fault(place, f"Unknown key `{key}` in `{owner}`.", fix)
        elif kind == "missing":
            yield Fault(place, f"`{owner}` lacks `{key}`.", "Add it.")
        elif kind in _EXPECTED:
            yield Fault(place, f"{subject} must be {_EXPECTED[kind]}.")
        else:
            yield Fault(place, f"{subject}: {problem['msg'].removeprefix('Value error, ')}.")


def _keys() -> set[str]:
    return {field.alias or name for model in Spec.__subclasses__() for name, field in model.model_fields.items()}
