"""Policies choose an agent's next action. They are asked in order of priority, and the first answer wins."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from frontdesk.assistant.definition import ROOT_AGENT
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
    def __init__(self, authored: Iterable[tuple[str, Policy]] = ()) -> None:
        """Each authored policy comes with the agent that owns it."""
        self.authored = tuple(authored)
        owned = (ROOT_AGENT, FlowPolicy()), (ROOT_AGENT, SearchPolicy()), *self.authored, (ROOT_AGENT, ListenPolicy())
        self._policies = sorted(owned, key=lambda pair: -pair[1].priority)

    def predict(self, tracker: Tracker, domain: Domain, agents: Sequence[str]) -> tuple[str, Policy]:
        """Only the policies of `agents` are asked: the tracker holds slots that no other may read."""
        policies = (policy for owner, policy in self._policies if owner in agents)
        return next((action, policy) for policy in policies if (action := policy.predict(tracker, domain)))
