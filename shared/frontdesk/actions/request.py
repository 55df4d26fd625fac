"""Fills an HTTP action's templates. A value is data wherever it lands, and is never read as a template again."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from frontdesk.assistant.environment import VARIABLE, Environment
from frontdesk.assistant.placeholders import PLACEHOLDER, look_up

_TOKEN = re.compile(f"{VARIABLE.pattern}|{PLACEHOLDER.pattern}")
_VISIBLE_ASCII = "".join(map(chr, range(0x20, 0x7F))).replace("%", "")


class InvalidArgument(Exception):
    """A value cannot be put where the template wants it."""


@dataclass(frozen=True, slots=True)
class Filler:
    values: Mapping[str, Any]
    environment: Environment

    def url(self, template: str) -> str:
        def segment(match: re.Match[str]) -> str:
            if match["variable"]:
                return self.environment.resolve(match)
            text = self._text(match)
            if text.strip() in ("", ".", ".."):
                raise InvalidArgument(f"`{match['path']}` is empty, `.` or `..`, so it cannot be part of a URL")
            return quote(text, safe="")

        return _TOKEN.sub(segment, template)

    def header(self, template: str) -> str:
        return _TOKEN.sub(
            lambda m: quote(self._text(m), _VISIBLE_ASCII) if m["path"] else self._text(m), template
        ).strip()

    def json(self, template: Any) -> Any:
        if isinstance(template, dict):
            return {key: self.json(item) for key, item in template.items()}
        if isinstance(template, list):
            return [self.json(item) for item in template]
        if not isinstance(template, str):
            return template
        if lone := PLACEHOLDER.fullmatch(template):
            return look_up(lone["path"], self.values)
        return _TOKEN.sub(self._text, template)

    def query(self, template: Mapping[str, Any]) -> list[tuple[str, str]]:
        """A list repeats its name, and null is left out."""
        filled = self.json(dict(template))
        pairs = (
            (name, item) for name, value in filled.items() for item in (value if isinstance(value, list) else [value])
        )
        return [(name, _as_text(item)) for name, item in pairs if item is not None]

    def _text(self, match: re.Match[str]) -> str:
        return self.environment.resolve(match) if match["variable"] else _as_text(look_up(match["path"], self.values))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
