"""What a run of the tests comes to: each test's result, the steps that were reached, and a JUnit file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from frontdesk.assistant.faults import Place
from frontdesk.assistant.model import Assistant
from frontdesk.testing.reading import Plan
from frontdesk.testing.running import Run

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class Result:
    plan: Plan
    runs: Sequence[Run]

    @property
    def failures(self) -> list[Run]:
        return [run for run in self.runs if run.failure]


@dataclass(frozen=True, slots=True)
class Coverage:
    flow: str
    steps: int
    missed: Sequence[Place]

    @property
    def reached(self) -> int:
        return self.steps - len(self.missed)


def coverage(assistant: Assistant, results: Sequence[Result], agent: str | None = None) -> Iterator[Coverage]:
    visited = {step for result in results for run in result.runs for step in run.visited}
    for name, flow in assistant.definition.flows.items():
        if agent is None or agent in assistant.lineage(flow.agent):
            nodes = [node for node in flow.nodes.values() if not node.gathers]
            missed = [assistant.place("flows", name, *node.path) for node in nodes if (name, node.id) not in visited]
            yield Coverage(name, len(nodes), missed)


def junit(name: str, results: Sequence[Result]) -> bytes:
    root = ElementTree.Element("testsuites")
    failed = sum(bool(result.failures) for result in results)
    suite = _add(root, "testsuite", name=name, tests=len(results), failures=failed, errors=0, skipped=0)
    for result in results:
        place, seconds = result.plan.place, f"{sum(run.seconds for run in result.runs):.3f}"
        where = {"classname": place.file, "file": place.file, "line": place.line}
        case = _add(suite, "testcase", name=result.plan.name, time=seconds, **where)
        if failures := result.failures:
            message = f"{len(failures)} of {len(result.runs)} runs failed" if len(result.runs) > 1 else None
            _add(case, "failure", message=message or failures[0].failure).text = _NOT_XML.sub("?", failures[0].report)
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {key: _NOT_XML.sub("?", str(v)) for key, v in attributes.items()})
