"""Chooses which agent works next, and on what. It runs no step itself."""

from __future__ import annotations

from frontdesk import limits
from frontdesk.assistant.definition import ROOT_AGENT
from frontdesk.dialogue import routing
from frontdesk.dialogue.commands import TriggerFlow
from frontdesk.dialogue.dialogue import Task
from frontdesk.dialogue.events import CustomerMessage, StaffReply
from frontdesk.dialogue.scope import Run, Scope
from frontdesk.graph.guard import stop
from frontdesk.graph.turn import Turn
from frontdesk.telemetry import log
from frontdesk.understanding.requests import request


def supervise(turn: Turn) -> None:
    turn.task = None
    if turn.dialogue.escalation or turn.halted or (task := _next(turn)) is None:
        return
    if len(turn.dispatched) >= limits.TASKS_PER_TURN:
        stop(turn)
    elif _admit(turn, task):
        turn.task = task
        turn.dispatched.append(task)


def _next(turn: Turn) -> Task | None:
    """The message's requests in order, then whichever flow is on top and has nothing to wait for."""
    dialogue, conversation = turn.dialogue, turn.conversation
    while dialogue.tasks:
        task = dialogue.tasks.popleft()
        if task.frame is None or (task.frame.is_open and (task.beneath or task.frame is conversation.top)):
            return task
    if conversation.handoff or isinstance(turn.event, StaffReply):
        return None
    top = conversation.top
    if top and not top.question and not any(task.frame is top for task in turn.dispatched):
        return Task(top)
    # An author's policy may have something to add even when no flow has.
    unserved = isinstance(turn.event, CustomerMessage) and not turn.dispatched
    return Task(top) if unserved and turn.services.ensemble.authored else None


def _admit(turn: Turn, task: Task) -> bool:
    dialogue, chain = turn.dialogue, turn.trace.agents
    chain += _path(turn, task)
    if not (task.frame and task.sender):
        return True
    handovers = sum(t.sender not in (None, t.agent) for t in (*turn.dispatched, task))
    if handovers > limits.HANDOVERS:
        _give_up(turn, "routing_loop")
    elif not routing.is_permitted(dialogue, Run(dialogue, task.frame).definition, task.frame.flow):
        Scope(dialogue).say_default("not_permitted")
        dialogue.escalate("missing_permission")
    return not dialogue.escalation


def _path(turn: Turn, task: Task) -> list[str]:
    """The agents that a task passes through: straight to a peer, or else down from the one above both."""
    assistant = turn.services.assistant
    sender = assistant.agents.get(task.sender or "")
    if task.sender == task.agent:
        return []
    if sender and assistant.spec.topology == "network" and task.agent in sender.spec.peers:
        return [task.agent]
    down, above = assistant.lineage(task.agent), assistant.lineage(task.sender or ROOT_AGENT)
    shared = sum(agent in above for agent in down)
    return down[shared - 1 :] if task.sender else down[1:] or down


def bounce(turn: Turn, run: Run) -> None:
    """An agent sends a request back. It goes to the next likeliest flow, the agent's own siblings first."""
    dialogue, assistant = turn.dialogue, turn.services.assistant
    agent, near = run.frame.agent, assistant.lineage(run.frame.agent)[:-1]
    turn.bounced.append(run.frame.flow)
    run.finish("cancelled")
    flows = assistant.definition.flows
    others = [flow for flow in turn.alternatives if flow not in turn.bounced and routing.on_offer(dialogue, flow)]
    if len(turn.bounced) > limits.REROUTES or not others:
        _give_up(turn, "routing_loop" if others or len(turn.bounced) > 1 else "no_agent")
        return
    flow = max(others, key=lambda flow: sum(above in near for above in assistant.lineage(flows[flow].agent)))
    command: TriggerFlow = request(dialogue, flow, dialogue.text)[0]
    if frame := routing.trigger(dialogue, command):
        log.info("Rerouted from %s to %s", agent, frame.agent, extra={"trace_id": turn.trace.id})
        turn.trace.route.append(flow)
        turn.conversation.raise_to_top(frame)
        dialogue.tasks.appendleft(Task(frame))


def _give_up(turn: Turn, reason: str) -> None:
    log.warning("Routing gave up after %s", " > ".join(turn.trace.agents), extra={"trace_id": turn.trace.id})
    turn.dialogue.escalate(reason)
