"""The last few values that this process stored or read, so that they are not parsed again."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """A key must change with the content that it names. Values are shared between threads, so they must be frozen."""

    def __init__(self, size: int) -> None:
        self._values, self._lock = LRUCache[Hashable, Value](size), Lock()

    def get(self, key: Hashable, read: Callable[[], Value]) -> Value:
        with self._lock:
            found = self._values.get(key)
        return self.put(key, read()) if found is None else found

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
        return value

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
