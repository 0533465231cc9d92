"""Append-only lists that all snapshots of a workbook share, so that a cell needs only an index."""

import threading
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Pool(Generic[Item]):
    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.items = list(items)
        self._added: dict[Item, int] = {}
        self._lock = threading.RLock()

    def __getitem__(self, index: int) -> Item:
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    def extend(self, items: Iterable[Item]) -> int:
        """Append the items and return the index of the first."""
        with self._lock:
            first = len(self.items)
            self.items.extend(items)
            return first

    def add(self, item: Item) -> int:
        """The index of the item, which is appended unless an earlier call added it."""
        with self._lock:
            if item not in self._added:
                self._added[item] = self.extend([item])
            return self._added[item]
