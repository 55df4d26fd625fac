"""The top-level `examples` key, which adds examples to flows that other files define."""

from __future__ import annotations

from pydantic import TypeAdapter, ValidationError

from frontdesk.assistant.faults import Fault, suggest
from frontdesk.assistant.model import Assistant
from frontdesk.assistant.schema.base import Text
from frontdesk.assistant.source import Document
from frontdesk.assistant.validation import explain

_EXAMPLES = TypeAdapter(dict[str, tuple[Text, ...]])


def add_examples(assistant: Assistant, document: Document) -> None:
    """They are often customers' own words, so `${NAME}` in one stays as it is."""
    try:
        written = _EXAMPLES.validate_python(document.data.get("examples") or {})
    except ValidationError as error:
        assistant.faults += explain(error, document, ("examples",))
        return
    flows = assistant.definition.flows
    for name, examples in written.items():
        if flow := flows.get(name):
            # A flow with no examples of its own is known by its name and description, and must stay so.
            known = assistant.examples.get(name, ())
            flow.spec = flow.spec.model_copy(update={"examples": tuple(dict.fromkeys((*known, *examples)))})
        elif not assistant.was_written("flows", name):
            fix = suggest(name, flows, "Define the flow, or remove its examples.")
            assistant.faults.append(Fault(document.place(("examples", name)), f"Unknown flow `{name}`.", fix))
