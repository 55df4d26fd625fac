"""The `actions` key: what an action may do, and the gates before it."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from frontdesk.assistant.schema.base import Duration, Expression, JmesPath, Json, Names, Spec, Text

# These parts of `http` may hold secrets, so their variables are resolved for each call and never kept.
AT_CALL_TIME = ("url", "query", "headers", "body", "auth")

Effect = Literal["read", "write", "sensitive"]
_Upper = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
_Lower = Literal["get", "post", "put", "patch", "delete"]
Method = Annotated[_Upper, BeforeValidator(lambda value: str(value).upper(), json_schema_input_type=_Upper | _Lower)]


class Approve(Spec):
    amount: str | None = None
    tiers: dict[str, Annotated[Decimal, Field(ge=0)] | Literal["unlimited"]] = {}
    roles: Names = ()
    editable: Names = ()
    expires_in: Duration = 86_400
    customer_amount: bool = False

    @model_validator(mode="after")
    def _names_reviewers(self) -> Self:
        if bool(self.amount) != bool(self.tiers) or bool(self.tiers) == bool(self.roles):
            raise ValueError("it must name its reviewers in one way; give `amount` with `tiers`, or else `roles`")
        return self


class Recheck(Spec):
    action: str
    condition: Expression = Field(validation_alias=AliasChoices("condition", "if"))


class Auth(Spec):
    bearer: str | None = None
    token_url: str | None = None
    client_id: Text | None = None
    client_secret: str | None = None
    scope: str | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        oauth = [self.token_url, self.client_id, self.client_secret]
        if any(oauth) if self.bearer else not all(oauth):
            raise ValueError(
                "it is incomplete or mixed; give `bearer`, or else `token_url`, `client_id` and `client_secret`"
            )
        return self


class Http(Spec):
    method: Method = "GET"
    url: str
    query: dict[str, Json] = {}
    headers: dict[str, Text] = {}
    body: Json = None
    auth: str | Auth | None = None
    timeout: Duration = 10
    idempotency_header: str = "Idempotency-Key"
    set: dict[str, JmesPath] = {}


class ActionSpec(Spec):
    effect: Effect | None = None
    description: Text = ""
    args: Names = ()
    sets: Names = ()
    confirm: str | None = None
    permission: str | None = None
    approve: Approve | None = None
    once_per: Names = ()
    once_group: str | None = None
    recheck: Recheck | None = None
    idempotent: bool = False
    review_sample: float = Field(0, ge=0, le=1)
    timeout: Duration = 10
    http: Http | None = None

    @model_validator(mode="after")
    def _gates_agree(self) -> Self:
        if self.effect and (self.effect == "sensitive") != bool(self.approve):
            raise ValueError("`approve` and `effect: sensitive` go together; add the one that is missing")
        if self.effect == "read" and (self.confirm or self.once_per or self.recheck or self.review_sample):
            raise ValueError("a `read` has no gates; declare `effect: write`")
        if self.once_group and not self.once_per:
            raise ValueError("`once_group` needs `once_per`; add it")
        editable = self.approve.editable if self.approve else ()
        amount = (self.approve.amount,) if self.approve and self.approve.amount else ()
        if missing := {*self.once_per, *editable, *amount} - set(self.args):
            raise ValueError(f"`{min(missing)}` is not in `args`; add it there")
        if fixed := set(editable) & set(self.once_per):
            raise ValueError(f"`{min(fixed)}` is in `once_per`, so it cannot be `editable`; remove it from `editable`")
        return self

    @property
    def writes(self) -> bool:
        return self.effect in ("write", "sensitive")

    @property
    def seconds(self) -> float:
        return self.http.timeout if self.http and "timeout" not in self.model_fields_set else self.timeout
