"""Finds slot values in a message, and says whether any is left that has no slot."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from frontdesk.assistant.schema.slots import SlotSpec
from frontdesk.dialogue import slots
from frontdesk.dialogue.commands import Command, SetSlot
from frontdesk.dialogue.dialogue import Dialogue
from frontdesk.understanding.parsers.dates import find_dates
from frontdesk.understanding.parsers.numbers import Found, find_money, find_numbers

_TOKEN = re.compile(r"#?[A-Za-z0-9][A-Za-z0-9@._+/-]*(?<=[A-Za-z0-9])")
_SPACED_DIGITS = re.compile(r"\+?\(?[0-9][0-9 ()-]{5,24}[0-9]|[A-Za-z0-9]{2,5} [A-Za-z0-9]{3,6}")
_WORD = re.compile(r"[^\W\d\u4e00-\u9fff]+|[\u4e00-\u9fff]{1,2}")


@dataclass(frozen=True, slots=True)
class Placed:
    values: dict[str, Any]
    # The message without them.
    rest: str

    @property
    def leftover(self) -> bool:
        return re.search(r"[\d@]", self.rest) is not None

    @property
    def other_words(self) -> int:
        return len(_WORD.findall(self.rest))


def set_slots(values: Mapping[str, Any]) -> list[Command]:
    return [SetSlot(name=name, value=value) for name, value in values.items()]


def place(text: str, wanted: Mapping[str, SlotSpec], dialogue: Dialogue, asked: str | None = None) -> Placed:
    """A value is placed only if one slot fits it and it is that slot's only candidate. The asked slot comes first."""
    text = slots.ascii_digits(text)
    found = {name: list(candidates(text, slot, dialogue, bare=name == asked)) for name, slot in wanted.items()}
    values: dict[str, Any] = {}
    rest = text
    for name, own in found.items():
        rivals = [span for other, spans in found.items() if other != name and name != asked for span in spans]
        # "$1000" is money even if 1000 would fit an order number, so the longer reading wins.
        own = [a for a in own if not any(b.start <= a.start and a.end <= b.end for b in rivals)]
        if len({str(span.value) for span in own}) == 1:
            values[name] = own[0].value
            for span in own:
                rest = rest[: span.start] + " " * (span.end - span.start) + rest[span.end :]
    return Placed(values, rest)


def candidates(text: str, slot: SlotSpec, dialogue: Dialogue, *, bare: bool) -> Iterator[Found[Any]]:
    """With `bare`, the slot was asked for, so a number needs no unit and a code needs no digit."""
    if slot.type == "date":
        for day in find_dates(text, dialogue.today, day_first=dialogue.assistant.spec.day_first):
            yield Found(day.value.isoformat(), day.start, day.end)
    elif slot.type in ("money", "float"):
        amounts = find_money(text) if slot.type == "money" else []
        for amount in amounts or (find_numbers(text) if bare else []):
            yield Found(str(amount.value), amount.start, amount.end)
    elif slot.type == "categorical":
        yield from _categories(text, slot)
    elif slot.pattern:
        yield from _matches(text, slot)


def _categories(text: str, slot: SlotSpec) -> list[Found[Any]]:
    found = []
    for value in slot.values:
        for words in slots.words_for(slot, value):
            phrase = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", words)))
            phrase = re.sub("['’]", "['’]?", phrase)
            # "I'm" and "a" are not the sizes M and A.
            flags = re.IGNORECASE if len(words) > 1 else re.NOFLAG
            for match in re.finditer(rf"(?<![A-Za-z0-9'’]){phrase}(?![A-Za-z0-9])", text, flags):
                if not re.search(r"(\bnot|n't|\bno|不是|没有?)\s*$", text[: match.start()], re.IGNORECASE):
                    found.append(Found(value, match.start(), match.end()))
    return _longest(found)


def _matches(text: str, slot: SlotSpec) -> list[Found[Any]]:
    found = []
    for match in (*_TOKEN.finditer(text), *_SPACED_DIGITS.finditer(text)):
        priced = text[match.start() - 1 : match.start()] in tuple("$€£¥")
        if priced or not re.search(r"[0-9@]", match[0]):
            continue
        try:
            value = slots.accepted(slot, match[0])
        except slots.InvalidValue:
            continue
        # Two short numbers side by side are not one long one, and a word beside a number is not part of it.
        if (
            " " not in match[0]
            or len(re.findall("[0-9]", value)) > 8
            or (all(re.search("[0-9]", p) for p in value.split()) and " " in value)
        ):
            found.append(Found(value, match.start(), match.end()))
    return _longest(found)


def _longest(found: list[Found[Any]]) -> list[Found[Any]]:
    def inside(a: Found[Any], b: Found[Any]) -> bool:
        return b.start <= a.start and a.end <= b.end and b.end - b.start > a.end - a.start

    return [a for a in found if not any(inside(a, b) for b in found)] if len(found) < 50 else []
