"""The WebSocket behind API Gateway, where each frame is an event of its own and the gateway keeps the claims."""

from __future__ import annotations

import json
import time
from typing import Any

from frontdesk import limits
from frontdesk.api.channels.frames import answer
from frontdesk.api.channels.session import Session
from frontdesk.conversations.sockets import GatewaySockets
from frontdesk.desk import Desk
from frontdesk.errors import Forbidden, Unauthenticated
from frontdesk.memory.profile import Profile, Socket, change_profile

_LONGEST_CONNECTION_SECONDS = 7200


def handle_socket_event(desk: Desk, event: dict[str, Any]) -> dict[str, Any]:
    if event.get("type") == "REQUEST":
        return _authorize(desk, event)
    context = event["requestContext"]
    if not (claims := (context.get("authorizer") or {}).get("claims")):
        return {"statusCode": 401}
    session, connection = Session(json.loads(claims)), context["connectionId"]
    if context["eventType"] == "MESSAGE":
        frame = answer(desk, session, (event.get("body") or "").encode(errors="surrogatepass"))
        assert isinstance(desk.notifier, GatewaySockets), "FRONTDESK_WEBSOCKET_ENDPOINT is not set"
        desk.notifier.send(connection, frame)
    else:
        _register(desk, session, connection, is_open=context["eventType"] == "CONNECT")
    return {"statusCode": 200}


def _authorize(desk: Desk, event: dict[str, Any]) -> dict[str, Any]:
    try:
        claims = Session.open(desk, (event.get("queryStringParameters") or {}).get("token")).claims
    except (Unauthenticated, Forbidden):
        claims = None
    statement = {
        "Action": "execute-api:Invoke",
        "Effect": "Allow" if claims else "Deny",
        "Resource": event["methodArn"],
    }
    return {
        "principalId": desk.hasher.pseudonym(claims["sub"]) if claims else "anonymous",
        "policyDocument": {"Version": "2012-10-17", "Statement": [statement]},
        # A context holds only flat values.
        "context": {"claims": json.dumps(claims)} if claims else {},
    }


def _register(desk: Desk, session: Session, connection: str, *, is_open: bool) -> None:
    now = time.time()
    new = [Socket(id=connection, until=min(session.until, now + _LONGEST_CONNECTION_SECONDS))] if is_open else []

    def change(profile: Profile) -> None:
        # `$disconnect` is not always delivered, so each socket also has an end.
        others = [socket for socket in profile.sockets if socket.id != connection and socket.until > now]
        profile.sockets = [*others, *new][-limits.SOCKETS :]

    change_profile(desk.store, session.owner(desk), change)
