"""The time of a warm turn through the handler, against the baseline's."""

import time
from pathlib import Path
from statistics import median, quantiles

from benchmarks.engine.rig import body_of, rig, turn
from benchmarks.rows import Row, row

_CONVERSATIONS, _TURNS = 50, 20


def measure(data: Path) -> list[Row]:
    ours, theirs = [], []
    with rig(data) as both:
        for number in range(_CONVERSATIONS + 1):
            for text, expected in both.script(_TURNS, seed=number):
                # They take turns, so that both meet the same noise.
                for handler, times in ((both.chat, ours), (both.baseline, theirs)):
                    request, began = turn(f"c{number}", text), time.perf_counter()
                    reply = handler(request, None)
                    times += [(time.perf_counter() - began) * 1000] if number else []
                    assert body_of(reply)["answer"] == expected, text
    return [
        row(
            f"Warm turn, {name}",
            "at most 0.7 of the baseline's",
            f"{of(ours) / of(theirs):.2f}: {of(ours):.1f} ms against {of(theirs):.1f} ms",
            met=of(ours) <= 0.7 * of(theirs),
        )
        for name, of in (("median", median), ("p99", lambda times: quantiles(times, n=100)[-1]))
    ]
