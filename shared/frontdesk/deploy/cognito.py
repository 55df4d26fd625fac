"""A throwaway user in one of the stack's Cognito pools."""

from __future__ import annotations

import base64
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from frontdesk.deploy.stack import calling_aws


@contextmanager
def temporary_user(pool: str, client: str, group: str | None = None) -> Iterator[str]:
    """Yields the user's ID token, and then deletes the user."""
    email, password = f"smoke-{secrets.token_hex(6)}@example.com", f"{secrets.token_urlsafe(24)}aA1!"
    with calling_aws(f"sign a temporary user in to {pool}"):
        cognito = boto3.Session().client("cognito-idp")
        made = cognito.admin_create_user(UserPoolId=pool, Username=email, MessageAction="SUPPRESS")
        user = {"UserPoolId": pool, "Username": made["User"]["Username"]}
        try:
            cognito.admin_set_user_password(**user, Password=password, Permanent=True)
            if group:
                cognito.admin_add_user_to_group(**user, GroupName=group)
            yield _sign_in(cognito, pool, client, user["Username"], password)
        finally:
            cognito.admin_delete_user(**user)


def _sign_in(cognito: Any, pool: str, client: str, name: str, password: str) -> str:
    app = {"UserPoolId": pool, "ClientId": client}
    credentials = {"USERNAME": name, "PASSWORD": password}
    reply = cognito.admin_initiate_auth(**app, AuthFlow="ADMIN_USER_PASSWORD_AUTH", AuthParameters=credentials)
    if reply.get("ChallengeName") == "MFA_SETUP":
        offered = cognito.associate_software_token(Session=reply["Session"])
        secret = offered["SecretCode"]
        key = base64.b32decode(secret + "=" * (-len(secret) % 8))
        code = TOTP(key, 6, SHA1(), 30, enforce_key_length=False).generate(time.time()).decode()
        session = cognito.verify_software_token(Session=offered["Session"], UserCode=code)["Session"]
        reply = cognito.admin_respond_to_auth_challenge(
            **app, ChallengeName="MFA_SETUP", ChallengeResponses={"USERNAME": name}, Session=session
        )
    return str(reply["AuthenticationResult"]["IdToken"])
