"""A LangGraph thread as stored data. Nothing here imports LangGraph, so any reader can afford it."""

from __future__ import annotations

import copy
import hashlib
import threading
from typing import Any, NotRequired, TypedDict
from urllib.parse import unquote

from frontdesk.store.base import Item, Key, Listing, Put, Write, join, new_revision

_SCHEME = "frontdesk:"

# {"json": value} when JSON holds the value exactly, and otherwise {"type": name, "base64": text}.
Packed = dict[str, Any]


class PendingWrite(TypedDict):
    path: str
    task: str
    index: int
    channel: str
    value: Packed


class Saved(TypedDict):
    """One checkpoint as stored. Its pending writes can arrive first, and then it has nothing else yet."""

    namespace: str
    id: str
    writes: list[PendingWrite]
    checkpoint: NotRequired[Packed]
    values: NotRequired[dict[str, Packed]]
    metadata: NotRequired[Packed]
    parent: NotRequired[str | None]
    # For the checkpoint of one call of a subgraph: the root checkpoint that made the call.
    root: NotRequired[str]


def thread_id(key: Key) -> str:
    """The `thread_id` of the thread whose head is stored at `key`."""
    return _SCHEME + join(key.partition, key.sort)


def head_key(thread: str) -> Key:
    """The inverse of `thread_id`. Any other string gets a key of its own."""
    partition, _, sort = thread.removeprefix(_SCHEME).partition("#")
    key = Key(unquote(partition), unquote(sort))
    if partition and sort and thread.isascii() and thread_id(key) == thread:
        return key
    return Key(join("thread", hashlib.sha256(thread.encode("utf-8", "surrogatepass")).hexdigest()), "head")


def history_prefix(head: Key) -> str:
    return f"{head.sort}#checkpoint#"


def history_key(head: Key, namespace: str, checkpoint_id: str) -> Key:
    return Key(head.partition, history_prefix(head) + join(checkpoint_id, namespace))


def head_values(item: Item) -> dict[str, Any]:
    """The state in a head item, for a reader that holds no lease."""
    return Thread(item).values


class Thread:
    """The buffer for a leased head item. The graph changes it in memory, and its holder commits `writes()`."""

    def __init__(self, item: Item) -> None:
        self.key = item.key
        self.id = thread_id(item.key)
        self._owner = item.revision
        self._head = dict(item.data)
        self._saved: dict[tuple[str, str], Saved] = {
            (saved["namespace"], saved["id"]): saved for saved in item.data.get("checkpoints", ())
        }
        self._history: set[tuple[str, str]] = set()
        # LangGraph saves a checkpoint and its pending writes from different threads.
        self._lock = threading.RLock()
        self.is_new = self.find("") is None

    @property
    def values(self) -> dict[str, Any]:
        """A copy of the newest root checkpoint's plain JSON channels, without LangGraph's own."""
        saved = self.find("")
        return {
            channel: copy.deepcopy(packed["json"])
            for channel, packed in (saved["values"] if saved else {}).items()
            if "json" in packed and not channel.startswith(("__", "branch:"))
        }

    @property
    def data(self) -> dict[str, Any]:
        """The head item's data, as it would be written now."""
        with self._lock:
            return {**self._head, "checkpoints": [saved for saved in self._saved.values() if self._is_current(saved)]}

    def writes(
        self, *, keep_lease_until: float | None = None, due: Listing | None = None, expires_at: float | None = None
    ) -> list[Write]:
        """The head, fenced by the lease's owner token, then any history."""
        with self._lock:
            # A store does not read these back, and a write from outside the engine must not lose them.
            self._head |= {"due": due and [due.name, due.position], "expires_at": expires_at}
            head = Put(
                self.key,
                self.data,
                expect=self._owner,
                revision=new_revision() if keep_lease_until is None else self._owner,
                due=due,
                leased_until=keep_lease_until,
                expires_at=expires_at,
            )
            history = [
                Put(history_key(self.key, *name), self._saved[name], expires_at=expires_at)
                for name in sorted(self._history)
                if "checkpoint" in self._saved[name]
            ]
            return [head, *history]

    # The rest is for the checkpointer.

    def writes_in_place(self) -> list[Write]:
        """Like `writes`, keeping the due date and the expiry that the head was last written with."""
        due = self._head.get("due")
        return self.writes(due=Listing(*due) if due else None, expires_at=self._head.get("expires_at"))

    def checkpoints(self) -> list[Saved]:
        with self._lock:
            return [saved for saved in self._saved.values() if "checkpoint" in saved]

    def find(self, namespace: str, checkpoint_id: str | None = None) -> Saved | None:
        """The named checkpoint, or the newest in the namespace."""
        found = (s for s in self.checkpoints() if s["namespace"] == namespace and checkpoint_id in (None, s["id"]))
        return max(found, key=lambda saved: saved["id"], default=None)

    def save(self, update: Saved, *, history: bool) -> None:
        """Merge a checkpoint, or pending writes, into the buffer. What was handed out earlier is never changed."""
        name = update["namespace"], update["id"]
        with self._lock:
            known = self._saved.get(name)
            writes = {(write["task"], write["index"]): write for write in (known["writes"] if known else ())}
            for write in update["writes"]:
                # A task's first result stands. Negative indexes hold its latest error, interrupt or resume value.
                if write["index"] < 0 or (write["task"], write["index"]) not in writes:
                    writes[write["task"], write["index"]] = write
            merged = (known or update) | update
            merged["writes"] = sorted(writes.values(), key=lambda write: (write["path"], write["task"], write["index"]))
            self._saved[name] = merged
            if history:
                self._history.add(name)

    def _is_current(self, saved: Saved) -> bool:
        newest, root = self.find(saved["namespace"]), self.find("")
        if root and "root" in saved and saved["root"] < root["id"]:
            return False
        return newest is None or saved["id"] >= newest["id"]
