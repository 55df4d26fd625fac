"""A turn and a sweep, with ten times the flows, conversations and pending approvals.

It runs on SQLite, because the emulator's own queries slow down as its tables grow and DynamoDB's do not.
"""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

import yaml

from benchmarks.rows import Row, row
from tests.support.backend import Backend
from tests.support.site import TINY_SHOP, Site

_FLOWS, _CONVERSATIONS = 15, 100
_ROUNDS = 200


def measure(data: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Backend() as backend:
        with mock.patch.dict(os.environ, SHOP_URL=backend.url):
            sites = [_filled(data, Path(folder, str(factor)), factor) for factor in (1, 10)]
        turns, sweeps = ([[], []] for _ in range(2))
        with mock.patch.dict(os.environ, SHOP_URL=backend.url):
            for number in range(_ROUNDS):
                for site, its_turns, its_sweeps in zip(sites, turns, sweeps, strict=True):
                    customer, began = site.customer(f"timed-{number}"), time.perf_counter()
                    assert customer.say("where is my order", "1003")["answer"] == "Order 1003 is shipped."
                    between = time.perf_counter()
                    site.sweep()
                    its_turns.append((between - began) / 2)
                    its_sweeps.append(time.perf_counter() - between)
    return [
        row(
            f"{name} with ten times the flows, conversations and pending approvals",
            "within 20%",
            f"{large / small - 1:+.0%}: {large * 1000:.1f} ms against {small * 1000:.1f} ms",
            met=large <= small * 1.2,
        )
        for name, (small, large) in (("A turn", map(median, turns)), ("A sweep", map(median, sweeps)))
    ]


def _filled(data: Path, folder: Path, factor: int) -> Site:
    """The tiny shop, padded with flows whose examples are CLINC150's. Each conversation awaits an approval."""
    examples = {}
    for text, intent in json.loads((data / "clinc150" / "data_full.json").read_bytes())["train"]:
        examples.setdefault(intent, []).append(text)
    others = [intent for intent in examples if "order" not in intent][: _FLOWS * factor - 3]
    flows = {f"do_{name}": {"examples": examples[name][:10], "steps": [{"noop": True}]} for name in others}
    (assistant := folder / "flows").mkdir(parents=True)
    shutil.copy(TINY_SHOP, assistant)
    (assistant / "padding.yml").write_text(yaml.safe_dump({"flows": flows}), encoding="utf-8")
    site = Site(assistant, store=f"sqlite:///{folder}/site.db", cache=folder / "cache")
    for number in range(_CONVERSATIONS * factor):
        site.customer(f"waiting-{number}").ask_for_refund()
    # Or the timed sweeps would still be counting these turns into the reports.
    site.sweep(after=120)
    return site
