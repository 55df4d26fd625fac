"""Keys of Rasa's dialect that Frontdesk reads past. Each is removed with a warning that says what happens instead."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from frontdesk.assistant.faults import KeyPath

Warn = Callable[[KeyPath, str, str], None]

_IGNORED = "It is ignored."
_TOP_LEVEL = {
    **dict.fromkeys(["intents", "entities", "nlu"], "Give each flow `examples` instead."),
    **dict.fromkeys(["forms", "stories", "rules"], "These never run; write them as flows."),
    "session_config": "Set FRONTDESK_IDLE_MINUTES instead.",
    **dict.fromkeys(["language", "additional_languages"], "Set `assistant.languages` instead."),
    **dict.fromkeys(["recipe", "assistant_id", "pipeline", "policies", "importers", "config"], _IGNORED),
    **dict.fromkeys(["action_endpoint", "nlg", "model_groups", "tracker_store", "event_broker"], _IGNORED),
    **dict.fromkeys(["lock_store", "vector_store", "models", "tracing", "mcp_servers"], _IGNORED),
    **dict.fromkeys(["rest", "socketio", "rasa", "fixtures", "metadata", "stub_custom_actions"], _IGNORED),
}
_FLOW = {
    "nlu_trigger": "The flow starts from its `examples` and `description` instead.",
    **dict.fromkeys(["always_include_in_prompt", "run_pattern_completed", "file_path"], _IGNORED),
}
_STEP = dict.fromkeys(["metadata", "silence_timeout", "exit_if", "mcp_server", "mapping", "dtmf"], _IGNORED)
_SLOT = {
    **dict.fromkeys(["min_value", "max_value"], "The value is not limited; use `rejections`."),
    **dict.fromkeys(["influence_conversation", "shared_for_coexistence", "filled_by"], _IGNORED),
}
_MAPPING = dict.fromkeys(
    ["action", "run_action_every_turn", "coexistence_system", "allow_nlu_correction", "conditions"], _IGNORED
)
_VARIANT = dict.fromkeys(
    ["image", "custom", "attachment", "elements", "quick_replies", "metadata", "id", "allow_interruptions"],
    "Only the text and buttons are sent.",
)


def adapt(data: dict[str, Any], warn: Warn) -> None:
    """Rewrite one file's data in place."""
    data.pop("version", None)
    _drop(data, (), _TOP_LEVEL, warn)
    if isinstance(data.get("actions"), list):
        names = (next(iter(entry), "") if isinstance(entry, dict) else entry for entry in data["actions"])
        data["actions"] = {str(name): {} for name in names if not str(name).startswith("utter_")}
    for name, flow in _entries(data, "flows"):
        if name.startswith("pattern_"):
            warn(("flows", name), name, "Repair is built in; override its responses instead.")
            del data["flows"][name]
        else:
            _drop(flow, ("flows", name), _FLOW, warn)
            _steps(flow, ("flows", name), warn)
    for name, slot in _entries(data, "slots"):
        _drop(slot, ("slots", name), _SLOT, warn)
        if isinstance(slot, dict) and isinstance(slot.get("mappings"), list):
            for index, mapping in enumerate(slot["mappings"]):
                _mapping(mapping, ("slots", name, "mappings", index), warn)
    for name, variants in _entries(data, "responses"):
        if isinstance(variants, list):
            data["responses"][name] = _variants(variants, ("responses", name), warn)


def _entries(data: dict[str, Any], section: str) -> list[tuple[str, Any]]:
    return list(data[section].items()) if isinstance(data.get(section), dict) else []


def _drop(entry: Any, path: KeyPath, keys: Mapping[str, str], warn: Warn) -> None:
    for key in [key for key in entry if key in keys] if isinstance(entry, dict) else ():
        warn((*path, key), key, keys[key])
        del entry[key]


def _steps(value: Any, path: KeyPath, warn: Warn) -> None:
    if isinstance(value, list):
        for index, step in enumerate(value):
            _drop(step, (*path, index), _STEP, warn)
            _steps(step, (*path, index), warn)
    elif isinstance(value, dict):
        for key in value.keys() & {"steps", "next", "then", "else"}:
            _steps(value[key], (*path, key), warn)


def _mapping(mapping: Any, path: KeyPath, warn: Warn) -> None:
    kind = mapping.get("type") if isinstance(mapping, dict) else None
    if kind in ("from_entity", "from_text", "from_intent", "from_trigger_intent"):
        warn(path, kind, "The slot is filled from what the customer says, as with `from_llm`.")
        mapping.clear()
        mapping["type"] = "from_llm"
    elif kind == "custom":
        mapping["type"] = "controlled"
    _drop(mapping, path, _MAPPING, warn)


def _variants(variants: list[Any], path: KeyPath, warn: Warn) -> list[Any]:
    kept = []
    for index, variant in enumerate(variants):
        if isinstance(variant, dict) and variant.keys() & _VARIANT.keys():
            _drop(variant, (*path, index), _VARIANT, warn)
            variant.setdefault("text", "")
        if isinstance(variant, dict) and "channel" in variant:
            warn((*path, index, "channel"), "channel", "The variant is never used.")
        else:
            kept.append(variant)
    return kept or [{"text": ""}]
