"""What an author's button means. Payloads follow Rasa: `/SetSlots(a=b)`, `/flow_name`, or words."""

from __future__ import annotations

import re
from collections.abc import Callable, Container

from frontdesk.dialogue.commands import Choose, Command, Say, TriggerFlow


def read_payload(payload: str, flows: Container[str], fill: Callable[[str], str]) -> list[Command]:
    # Split first and fill afterwards, so that a customer's text cannot add an assignment.
    if match := re.fullmatch(r"/SetSlots\((.*)\)", payload.strip(), re.DOTALL):
        pairs = (pair.partition("=") for pair in re.split(r",(?=\s*[\w-]+\s*=)", match[1]))
        return [Choose(name=name.strip(), value=fill(value.strip())) for name, _, value in pairs]
    if payload.startswith("/") and payload[1:] in flows:
        return [TriggerFlow(flow=payload[1:])]
    return [Say(text=fill(payload.removeprefix("/")))]
