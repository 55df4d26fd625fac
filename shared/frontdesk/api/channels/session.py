"""A connection outlives the request that opened it, but not its token."""

from __future__ import annotations

import time
from dataclasses import dataclass

from frontdesk.api.identity import customer_of
from frontdesk.desk import Desk
from frontdesk.dialogue.messages import Customer
from frontdesk.errors import Unauthenticated
from frontdesk.tokens import Claims


@dataclass(frozen=True)
class Session:
    claims: Claims

    @classmethod
    def open(cls, desk: Desk, token: object) -> Session:
        if not token or not isinstance(token, str):
            raise Unauthenticated("Connect with a customer's token.")
        session = cls(desk.tokens.verify(token))
        session.customer(desk)
        return session

    @property
    def until(self) -> float:
        return float(self.claims["exp"])

    def customer(self, desk: Desk) -> Customer:
        if time.time() >= self.until:
            raise Unauthenticated("The token has expired. Connect again with a new one.")
        return customer_of(self.claims, desk.settings, desk.assistant.spec)

    def owner(self, desk: Desk) -> str:
        return desk.hasher.pseudonym(self.claims["sub"])
