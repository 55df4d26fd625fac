"""How a call to an action ended."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from frontdesk.dialogue.events import Effects, Refusal

# "unanswered" and "crashed" may have had their effect. "unsent" and "invalid" never reached the backend, and of
# those only "unsent" is worth another try.
Kind = Literal["succeeded", "refused", "unanswered", "crashed", "unsent", "invalid"]


@dataclass(frozen=True, slots=True)
class Answer:
    kind: Kind
    effects: Effects = field(default_factory=Effects)
    refusal: Refusal | None = None
    retries: int = 0
