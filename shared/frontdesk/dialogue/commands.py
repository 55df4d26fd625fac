"""What a message means. Only `ModelCommand`s can come from a model; consent is not among them."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class _Command(BaseModel):
    model_config = ConfigDict(frozen=True)


class TriggerFlow(_Command):
    command: Literal["trigger_flow"] = "trigger_flow"
    flow: str
    slots: dict[str, Any] | None = None


class SetSlot(_Command):
    command: Literal["set_slot"] = "set_slot"
    name: str
    value: Any


class SearchKnowledge(_Command):
    command: Literal["search_knowledge"] = "search_knowledge"
    query: str = Field(min_length=1)


class Clarify(_Command):
    command: Literal["clarify"] = "clarify"
    flows: tuple[str, ...]


class Simple(_Command):
    command: Literal["cancel_flow", "skip_question", "repeat", "chitchat", "cannot_handle", "human_handoff"]


class Consent(_Command):
    command: Literal["consent"] = "consent"
    question: str
    agreed: bool


class Pick(_Command):
    """Rows of an open question's choices, by position. Several, for a slot that takes one, are candidates."""

    command: Literal["pick"] = "pick"
    question: str
    rows: tuple[int, ...] = ()
    done: bool = False


class Choose(_Command):
    """A value that a button offered, which may therefore fill a `controlled` slot."""

    command: Literal["choose"] = "choose"
    name: str
    value: Any


class AskAgain(_Command):
    """A correction that says which answer is wrong, but not all of the right one."""

    command: Literal["ask_again"] = "ask_again"
    name: str


class Say(_Command):
    """A button whose payload is words, to be understood as if typed."""

    command: Literal["say"] = "say"
    text: str


class Inform(_Command):
    """Something that the engine answers by itself."""

    command: Literal["inform"] = "inform"
    about: Literal[
        "status", "options", "help", "greet", "thanks", "goodbye", "acknowledge", "use_the_button", "not_understood"
    ]


class Escalate(_Command):
    command: Literal["escalate"] = "escalate"
    reason: str


class Error(_Command):
    command: Literal["error"] = "error"


_FromModel = TriggerFlow | SetSlot | SearchKnowledge | Clarify | Simple
ModelCommand = Annotated[_FromModel, Field(discriminator="command")]
Command = Annotated[
    _FromModel | Consent | Pick | Choose | AskAgain | Say | Inform | Escalate | Error, Field(discriminator="command")
]
