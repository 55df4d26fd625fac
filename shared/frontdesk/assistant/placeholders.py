"""`{slot}` placeholders. A template is read once, so a value that looks like a placeholder stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

PLACEHOLDER = re.compile(r"\{(?P<path>[^\W\d][\w-]*(?:\.[\w-]+)*)\}")


def placeholders(template: Any) -> Iterator[str]:
    """Every placeholder's path in a text or a nested template, leaving out `${VARIABLES}`."""
    if isinstance(template, str):
        yield from (m["path"] for m in PLACEHOLDER.finditer(template) if template[m.start() - 1 : m.start()] != "$")
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from placeholders(item)


def look_up(path: str, names: Mapping[str, Any]) -> Any:
    """The value at a dotted path, or None."""
    value: Any = names
    for part in path.split("."):
        if isinstance(value, list):
            value = [item.get(part) if isinstance(item, Mapping) else None for item in value]
        else:
            value = value.get(part) if isinstance(value, Mapping) else None
    return value
