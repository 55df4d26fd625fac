"""What a route asks for in its signature: the desk, and who is calling."""

from __future__ import annotations

from typing import Annotated

import jmespath
from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from frontdesk.api.identity import customer_of, staff_of
from frontdesk.desk import Desk
from frontdesk.dialogue.messages import Customer
from frontdesk.errors import Unauthenticated
from frontdesk.staff import Staff
from frontdesk.tokens import Claims

# These are `async` because FastAPI would give each plain function a thread of its own.


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False, bearerFormat="JWT"))]


async def _claims(request: Request, desk: TheDesk, bearer: _Bearer) -> Claims:
    # Only API Gateway can fill this in, and it has checked the signature.
    if checked := jmespath.search("requestContext.authorizer.jwt.claims", request.scope.get("aws.event")):
        return dict(checked)
    if bearer is None:
        raise Unauthenticated("Send a token in the header `Authorization: Bearer <JWT>`.")
    if desk.tokens.are_local:
        return desk.tokens.verify(bearer.credentials)
    return await run_in_threadpool(desk.tokens.verify, bearer.credentials)


async def _customer(desk: TheDesk, claims: Annotated[Claims, Depends(_claims)]) -> Customer:
    return customer_of(claims, desk.settings, desk.assistant.spec)


async def _staff(desk: TheDesk, claims: Annotated[Claims, Depends(_claims)]) -> Staff:
    return staff_of(claims, desk.settings)


TheCustomer = Annotated[Customer, Depends(_customer)]
TheStaff = Annotated[Staff, Depends(_staff)]
STAFF_ONLY = [Depends(_staff)]
