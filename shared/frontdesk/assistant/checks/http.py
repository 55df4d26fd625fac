"""The templates of `http` actions, and the variables that they need."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from frontdesk.assistant.checks.survey import At, Survey
from frontdesk.assistant.checks.templates import check_template, shown
from frontdesk.assistant.environment import VARIABLE, UnsetVariable
from frontdesk.assistant.faults import KeyPath, Level
from frontdesk.assistant.placeholders import texts
from frontdesk.assistant.schema.actions import AT_CALL_TIME, ActionSpec, Http
from frontdesk.errors import ConfigurationError

_SCHEMES = ("http://", "https://")


def check_http(survey: Survey, at: At, spec: ActionSpec, http: Http) -> None:
    for name in http.set:
        survey.slot(at("set", name), name)
    templates = http.model_dump(include={"url", "query", "headers", "body"})
    for path, text in texts(templates):
        check_template(survey, at(*path), text, "error", roots=("customer",))
        for name in sorted((shown(text) & survey.slots.keys()) - {*spec.args, "customer"} if spec.writes else ()):
            message = f"`{name}` is not in `args`, and a write sees only its `args` and `customer`."
            survey.report(at(*path), message, "Add it to `args`, so that the customer confirms it.")
    for path, name in _unquoted(templates, ()):
        if name in survey.slots or name.startswith("customer."):
            survey.report(at(*path), f"YAML reads `{{{name}}}` as a mapping.", f'Quote it: "{{{name}}}".')
    if not http.url.lower().startswith(_SCHEMES) and not VARIABLE.match(http.url):
        survey.report(
            at("url"), "The URL does not start with http:// or https://.", "Start it so, or with a `${NAME}`."
        )
    if spec.writes and "method" not in http.model_fields_set:
        survey.report(at, f"The write `{at.name}` is sent as a GET.", "Add `method: POST`.", "warning")
    if spec.effect == "read" and http.method in ("PUT", "PATCH", "DELETE"):
        message = f"`{at.name}` sends {http.method}, but as a `read` it runs unconfirmed and may be repeated."
        survey.report(at("method"), message, "Declare `effect: write`.", "warning")
    for name in spec.approve.editable if spec.approve and http.body is not None else ():
        if name not in shown(templates):
            message = f"A reviewer can edit `{name}`, but the request does not send it."
            survey.report(at("body"), message, f"Add `{{{name}}}` to the body.", "warning")


def _unquoted(template: Any, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(template, dict) and list(template.values()) == [None] and len(path) > 1:
        yield path, next(iter(template))
    elif isinstance(template, dict | list):
        for key, item in template.items() if isinstance(template, dict) else enumerate(template):
            yield from _unquoted(item, (*path, key))


def check_environment(survey: Survey) -> None:
    """Report each unset variable once, at its most serious use."""
    environment = survey.assistant.environment
    if environment.has_secret:
        # The secret may hold any of them, and it is fetched only for a call.
        return
    uses = [
        (At("actions", name, ("http", *path)), match)
        for name, spec in survey.actions.items()
        for path, text in texts(spec.http.model_dump(include=set(AT_CALL_TIME)) if spec.http else None)
        for match in VARIABLE.finditer(text)
    ]
    seen = set()
    for at, match in sorted(uses, key=lambda use: (use[0].path[1] != "url", use[1].start())):
        if match[0] in seen:
            continue
        seen.add(match[0])
        in_url = at.path[1] == "url"
        level: Level = "error" if in_url and survey.environment_matters else "warning"
        try:
            value = environment.resolve(match)
        except UnsetVariable as error:
            survey.report(at, str(error), error.fix, level)
        except ConfigurationError as error:
            survey.report(at, str(error), "")
            return
        else:
            if in_url and match.start() == 0 and not (value + match.string[match.end() :]).lower().startswith(_SCHEMES):
                message = f"`{match['variable']}` does not start with http:// or https://."
                survey.report(at, message, "Give it the whole address.", level if value else "warning")
