"""The shape of each flow: where its steps lead, and whether they can be reached and left."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from frontdesk.assistant.checks.survey import At, Survey, at_step
from frontdesk.assistant.faults import closest, suggest
from frontdesk.assistant.flow import END, Flow
from frontdesk.assistant.model import BOUNCE, HANDOFF, LISTEN

Graph = Mapping[str, Iterable[str]]


def check_paths(survey: Survey) -> None:
    for flow in survey.flows.values():
        graph = _check_jumps(survey, flow)
        # With a step missing or mistaken for another, the shape is not the one that the author meant.
        if flow.id not in survey.assistant.damaged and not flow.duplicates:
            reached = reachable(graph, [flow.start])
            _check_reached(survey, flow, graph, reached)
            _check_exits(survey, flow, graph, reached)
    _check_endless_handovers(survey)


def reachable(graph: Graph, starts: Iterable[str]) -> set[str]:
    seen: set[str] = set()
    pending = list(starts)
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            pending += graph.get(node, ())
    return seen


def _check_jumps(survey: Survey, flow: Flow) -> Graph:
    """Where each step leads, taking a misspelt id as the one that was probably meant."""
    at = At("flows", flow.id)
    for node in flow.duplicates:
        taken = "is reserved" if node.id == END else f"is a duplicate in `{flow.id}`"
        survey.report(at(*node.path, "id"), f"The step id `{node.id}` {taken}.", "Give the step another `id`.")
    ids = [END, *(node.id for node in flow.nodes.values() if node.step.id and not node.gathers)]
    lost: set[str] = set()
    if flow.id in survey.assistant.damaged:
        lost = set(_written_ids(survey.assistant.origins["flows", flow.id][0].data["flows"][flow.id]))
    graph: dict[str, list[str]] = {}
    for node in (*flow.nodes.values(), *flow.duplicates):
        for edge in node.edges:
            target = edge.target
            if target != END and target not in flow.nodes:
                fix = suggest(target, ids, "Give a step of this flow that `id`, or write `END`.")
                if target not in lost:
                    message = f"Unknown step `{target}` in `{flow.id}`."
                    survey.report(at(*edge.path), message, fix)
                target = closest(target, ids) or END
            elif target != END and target != node.body:
                loops = flow.nodes[target].loops
                inside = node.loops[:-1] if node.gathers else node.loops
                if inside[: len(loops)] != loops:
                    message = f"`{target}` is inside a `for_each`, which cannot be entered from outside."
                    survey.report(at(*edge.path), message, "Jump to the `for_each` step itself.")
            graph.setdefault(node.id, []).append(target)
    return graph


def _written_ids(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("id"), str):
        yield value["id"]
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _written_ids(item)


def _check_reached(survey: Survey, flow: Flow, graph: Graph, reached: set[str]) -> None:
    explained = set(reached)
    for node in flow.nodes.values():
        if node.id not in explained and not node.gathers:
            explained |= reachable(graph, [node.id])
            fix = "Point a `next` at it, or remove it. Nested steps that run out end the flow."
            survey.report(at_step(flow, node), f"This step of `{flow.id}` is unreachable.", fix, "flaw")


def _check_exits(survey: Survey, flow: Flow, graph: Graph, reached: set[str]) -> None:
    backwards: dict[str, list[str]] = {}
    for source, targets in graph.items():
        for target in targets:
            backwards.setdefault(target, []).append(source)
    exits = [node.id for node in flow.nodes.values() if node.step.link or node.step.action in (HANDOFF, BOUNCE)]
    trapped = reached - reachable(backwards, [END, *exits])
    for node in flow.nodes.values():
        if node.id in trapped and node.id in (loop := reachable(graph, graph.get(node.id, ()))):
            trapped -= loop
            message = f"The loop that starts at this step of `{flow.id}` has no exit."
            survey.report(at_step(flow, node), message, "Add a branch that leads to `END`.", "flaw")


def _check_endless_handovers(survey: Survey) -> None:
    """Flows that call or link in a ring, with no branch and no wait that could break it."""
    first = {}
    for flow in (flow for flow in survey.flows.values() if flow.id not in survey.assistant.damaged):
        node, seen = flow.nodes.get(flow.start), set()
        while node and node.id not in seen and not (node.step.call or node.step.link):
            seen.add(node.id)
            spec = survey.actions.get(node.step.action or "")
            waits = node.step.collect or node.step.action in (LISTEN, HANDOFF, BOUNCE) or (spec and spec.writes)
            node = None if waits or len(list(node.edges)) > 1 else flow.nodes.get(node.next[0].target)
        if node and (target := node.step.call or node.step.link):
            first[flow.id] = (node, target)
    graph = {name: [target] for name, (_, target) in first.items()}
    reported: set[str] = set()
    for name, (node, target) in first.items():
        if name not in reported and name in (ring := reachable(graph, [target])):
            reported |= ring
            message = f"This leads back to `{name}` every time, in a loop with no exit."
            survey.report(at_step(survey.flows[name], node), message, "Add a branch that leads to `END`.", "flaw")
