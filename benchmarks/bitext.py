"""Bitext's support messages, read in place."""

from pathlib import Path

import yaml


def messages(data: Path, split: str) -> dict[str, list[str]]:
    """By intent. `split` is "train" or "test"."""
    entries = yaml.safe_load((data / "bitext" / f"{split}_customer_service.yml").read_bytes())["nlu"]
    return {entry["intent"]: [line[2:] for line in entry["examples"].splitlines()] for entry in entries}
