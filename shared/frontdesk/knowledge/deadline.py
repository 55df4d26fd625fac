"""Bound a blocking call whose client takes no timeout for a single call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def within(seconds: float, call: Callable[[], T]) -> T:
    """Raises TimeoutError when time is up. The call only reads, so it is left to end by itself."""
    if seconds <= 0:
        raise TimeoutError
    pool = ThreadPoolExecutor(max_workers=1, thread_name_prefix="knowledge")
    try:
        return pool.submit(call).result(seconds)
    finally:
        pool.shutdown(wait=False)
