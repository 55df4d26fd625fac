"""LangGraph's values as JSON: as they are where that is exact, and through a strict serializer otherwise."""

from __future__ import annotations

import base64
import math
from typing import Any

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from frontdesk.store.thread import Packed

# No pickle, and no type is rebuilt unless it is on LangGraph's own short list of safe ones.
STRICT = JsonPlusSerializer(pickle_fallback=False, allowed_json_modules=None, allowed_msgpack_modules=None)


class _NotPlain(Exception):
    pass


def pack(value: Any) -> Packed:
    try:
        return {"json": _plain_copy(value)}
    except _NotPlain:
        kind, data = STRICT.dumps_typed(value)
        return {"type": kind, "base64": base64.b64encode(data).decode()}


def unpack(packed: Packed) -> Any:
    if "json" in packed:
        return _plain_copy(packed["json"])
    return STRICT.loads_typed((packed["type"], base64.b64decode(packed["base64"])))


def _plain_copy(value: Any) -> Any:
    """A copy, so that a node which changes its state in place cannot change what was saved."""
    kind = type(value)
    if kind is str or value is None or kind is int or kind is bool or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return [_plain_copy(element) for element in value]
    if kind is dict and all(type(name) is str for name in value):
        return {name: _plain_copy(element) for name, element in value.items()}
    raise _NotPlain
