"""From a URL to a store. Each backend's libraries are imported only when it is chosen."""

from __future__ import annotations

import re

from frontdesk.errors import ConfigurationError
from frontdesk.store.base import Store


def open_store(url: str, *, audit_table: str | None = None) -> Store:
    scheme, separator, rest = url.strip().partition("://")
    scheme = scheme.lower()
    if separator and scheme == "dynamodb":
        from frontdesk.store.dynamodb import DynamoStore

        table = rest.removesuffix("/")
        return DynamoStore(_table_name(table), _table_name(audit_table or f"{table}-audit"))
    if separator and scheme in ("sqlite", "mysql", "postgresql", "postgres"):
        from frontdesk.store.sql import SqlStore
        from frontdesk.store.sql_database import open_database

        store = SqlStore(open_database(scheme, rest), audit_table and _table_name(audit_table))
        if scheme == "sqlite":
            store.create()
        return store
    # The URL is not repeated, because it may hold a password.
    raise ConfigurationError(
        "The store's URL must be sqlite:///PATH, mysql://USER:PASSWORD@HOST/DATABASE, "
        "postgresql://USER:PASSWORD@HOST/DATABASE or dynamodb://TABLE."
    )


def _table_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_.-]{3,255}", name):
        raise ConfigurationError(
            "A table's name has 3 to 255 letters, digits, dots, hyphens or underscores, as in dynamodb://frontdesk."
        )
    return name
