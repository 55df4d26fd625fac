"""The number and date parsers on NLU++ banking (PolyAI, CC BY 4.0): python -m benchmarks.parsers DATA

Each parser reads the whole message. A labelled value counts as read if a result that overlaps its span equals it, and
as misread if there are such results and none does. The even folds were open during development; the odd are held out.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from frontdesk.understanding.parsers.dates import find_dates
from frontdesk.understanding.parsers.numbers import find_money, find_numbers

# The day on which the labels resolve "today".
TODAY = date(2022, 3, 15)
HELD_OUT = range(1, 20, 2)


def measure(data: Path, folds: range = HELD_OUT) -> list[tuple[str, str, str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for fold in folds:
        for row in json.loads((data / "nlupp" / "banking" / f"fold{fold}.json").read_text(encoding="utf-8-sig")):
            for kind, verdict in _verdicts(row):
                counts[kind][verdict] += 1
    return [
        (
            f"NLU++ {kind} read",
            "report",
            f"{count['read'] / count.total():.1%} of {count.total()} "
            f"({count['misread']} misread, {count['unread']} unread)",
        )
        for kind, count in sorted(counts.items())
    ]


def _verdicts(row: dict[str, Any]) -> Iterator[tuple[str, str]]:
    text = row["text"]
    for name, slot in row.get("slots", {}).items():
        value = slot.get("value")
        # A few date labels are words, not days.
        if name in ("date", "date_from", "date_to") and isinstance(value, dict):
            kind, expected, found = "dates", date(**value), find_dates(text, TODAY, day_first=True)
        elif name == "number":
            kind, expected, found = "numbers", Decimal(str(value)), find_numbers(text)
        elif name == "amount_of_money":
            # Many labelled amounts are bare numbers, which a money slot also takes.
            kind, expected, found = "amounts", Decimal(str(value["amount"])), find_money(text) or find_numbers(text)
        else:
            continue
        start, end = slot["span"]
        values = [item.value for item in found if item.start < end and start < item.end]
        yield kind, "read" if expected in values else "misread" if values else "unread"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for figure, _, measured in measure(parser.parse_args().data):
        print(f"{figure}: {measured}")
