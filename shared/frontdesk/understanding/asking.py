"""Model calls for one turn: within the deadline and the customer's quota, with a fallback, and on the trace."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from frontdesk.clock import Deadline
from frontdesk.privacy import withhold
from frontdesk.reports.trace import Trace
from frontdesk.telemetry import log, measure
from frontdesk.understanding.models.base import Completion, Model, ModelFailure, Prompt

_CALL_SECONDS = 8


@dataclass(frozen=True, slots=True)
class Models:
    main: Model | None = None
    fallback: Model | None = None
    by_agent: Mapping[str, Model] = field(default_factory=dict)

    @property
    def all(self) -> list[Model]:
        return [model for model in (self.main, self.fallback, *self.by_agent.values()) if model]


@dataclass(frozen=True, slots=True)
class Asker:
    models: Models
    deadline: Deadline
    trace: Trace
    calls_left: int

    def chain(self, agent: str | None) -> list[Model]:
        first = self.models.by_agent.get(agent or "", self.models.main)
        return [model for model in (first, self.models.fallback) if model] if first else []

    def ask(self, prompt: Prompt, version: str, agent: str | None = None) -> Completion | None:
        """None when no model gave an answer."""
        for model in self.chain(agent):
            if self.trace.model_calls >= self.calls_left:
                self.trace.model_failures.append("quota")
                break
            self.trace.model_calls += 1
            # Whatever path a card number took to get here, it stops here.
            safe = Prompt(prompt.system, withhold(prompt.user).text, prompt.tool, prompt.max_tokens)
            try:
                # Half of what is left stays for the fallback and for the flow's own steps.
                completion = model.complete(safe, min(_CALL_SECONDS, self.deadline.remaining / 2))
            except ModelFailure as failure:
                log.warning("The model %s failed: %s", model.name, failure)
                measure("ModelFailures")
                self.trace.model_failures.append(failure.kind)
                continue
            self.trace.model, self.trace.prompt_version = completion.model, self.trace.prompt_version or version
            self.trace.input_tokens += completion.input_tokens
            self.trace.output_tokens += completion.output_tokens
            return completion
        return None
