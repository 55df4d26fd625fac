"""Counts this process's DynamoDB calls, and the capacity that DynamoDB's published rules would charge for them."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest import mock

from botocore.client import BaseClient

_send = BaseClient._make_api_call


@dataclass
class Meter:
    # When each call began and ended.
    spans: list[tuple[float, float]] = field(default_factory=list)
    write_units: int = 0
    read_units: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def calls(self) -> int:
        return len(self.spans)

    @property
    def in_sequence(self) -> int:
        """The longest chain of calls in which each began after the one before had ended."""
        length, free_at = 0, 0.0
        for began, ended in sorted(self.spans, key=lambda span: span[1]):
            if began >= free_at:
                length, free_at = length + 1, ended
        return length


@contextmanager
def metered(latency: float = 0) -> Iterator[Meter]:
    """`latency` is added to each call, so that calls made side by side are sure to overlap."""
    meter = Meter()

    def call(client, operation, request):
        if client.meta.service_model.service_name != "dynamodb":
            return _send(client, operation, request)
        began, targets = time.perf_counter(), _targets(client, operation, request)
        before = [_read(client, *target) for target in targets]
        time.sleep(latency)
        try:
            reply = _send(client, operation, request)
        finally:
            meter.spans.append((began, time.perf_counter()))
        factor = 2 if operation == "TransactWriteItems" else 1
        units = sum(
            _write_units(client, target[0], old, _read(client, *target), factor)
            for target, old in zip(targets, before, strict=True)
        )
        with meter.lock:
            meter.write_units += units
            meter.read_units += _read_units(operation, request, reply)
        return reply

    with mock.patch.object(BaseClient, "_make_api_call", call):
        yield meter


@contextmanager
def delayed(seconds: float) -> Iterator[None]:
    """Every AWS call takes this much longer, as across a network."""

    def call(client, operation, request):
        time.sleep(seconds)
        return _send(client, operation, request)

    with mock.patch.object(BaseClient, "_make_api_call", call):
        yield


_tables: dict[str, dict] = {}


def _table(client, name):
    if name not in _tables:
        _tables[name] = _send(client, "DescribeTable", {"TableName": name})["Table"]
    return _tables[name]


def _targets(client, operation, request):
    """The table and key of each item that the call writes."""
    if operation == "TransactWriteItems":
        writes = [body for write in request["TransactItems"] for body in write.values()]
    elif operation == "BatchWriteItem":
        batches = request["RequestItems"].items()
        writes = [{"TableName": name, **body} for name, batch in batches for one in batch for body in one.values()]
    else:
        writes = [request] if operation in ("PutItem", "UpdateItem", "DeleteItem") else []
    return [
        (write["TableName"], _key(_table(client, write["TableName"]), write.get("Key") or write["Item"]))
        for write in writes
    ]


def _key(schema, item):
    names = [part["AttributeName"] for part in schema["KeySchema"]]
    return {name: item[name] for name in names} if all(name in item for name in names) else None


def _read(client, table, key):
    return _send(client, "GetItem", {"TableName": table, "Key": key, "ConsistentRead": True}).get("Item", {})


def _write_units(client, table, old, new, factor):
    units = factor * max(1, math.ceil(max(_size(old), _size(new)) / 1024))
    # Our indexes hold keys only: an entry costs one unit to add and one to remove.
    for index in _table(client, table).get("GlobalSecondaryIndexes", ()):
        was, now = _key(index, old), _key(index, new)
        units += (was is not None) + (now is not None) if was != now else 0
    return units


def _read_units(operation, request, reply):
    if operation == "BatchGetItem":
        asked = sum(len(table["Keys"]) for table in request["RequestItems"].values())
        sizes = [_size(item) for items in reply["Responses"].values() for item in items]
        return sum(math.ceil(size / 4096) for size in sizes) + asked - len(sizes)
    if operation not in ("GetItem", "Query"):
        return 0
    size = sum(map(_size, reply.get("Items", [reply.get("Item", {})])))
    return max(1, math.ceil(size / 4096)) * (1 if request.get("ConsistentRead") else 0.5)


def _size(item):
    return sum(len(name.encode()) + _value_size(*next(iter(value.items()))) for name, value in item.items())


def _value_size(kind, value):
    if kind == "S":
        return len(value.encode())
    return len(value) if kind == "B" else len(value) // 2 + 2 if kind == "N" else 1
