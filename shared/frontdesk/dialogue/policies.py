"""Policies choose an agent's next action. They are asked in order of priority, and the first answer wins."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable

from frontdesk.assistant.model import LISTEN, SEARCH
from frontdesk.dialogue.tracker import Domain, Tracker


class Policy(ABC):
    """Subclass it in an `actions/` folder. It may name a response, a read or a built-in action, but never a write."""

    priority: int = 10

    @abstractmethod
    def predict(self, tracker: Tracker, domain: Domain) -> str | None:
        """The next action's name, or None to leave it to the next policy."""


class FlowPolicy(Policy):
    priority = 100

    def predict(self, tracker: Tracker, domain: Domain) -> str | None:
        return tracker.next_action


class SearchPolicy(Policy):
    priority = 50

    def predict(self, tracker: Tracker, domain: Domain) -> str | None:
        return SEARCH if tracker.query else None


class ListenPolicy(Policy):
    priority = 0

    def predict(self, tracker: Tracker, domain: Domain) -> str | None:
        return LISTEN


class Ensemble:
    def __init__(self, authored: Iterable[Policy] = ()) -> None:
        self.authored = tuple(authored)
        policies = (FlowPolicy(), SearchPolicy(), *self.authored, ListenPolicy())
        self._policies = sorted(policies, key=lambda policy: -policy.priority)

    def predict(self, tracker: Tracker, domain: Domain) -> tuple[str, Policy]:
        return next((action, policy) for policy in self._policies if (action := policy.predict(tracker, domain)))
