"""Word types, numbered as they are met, so that whatever depends on the spelling is done once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from spacy.strings import StringStore

from ..chain.jit import Array
from .hashing import MISSING, KeyIndex

Describe = Callable[[list[str]], Array]  # spellings -> one row for each
_ROOM = 1 << 16  # rows; unused ones cost no memory, and growing would copy a large table


class Lexicon:
    def __init__(self) -> None:
        self.spellings: list[str] = []
        self.is_spoilt = False  # by an error or an interruption, which must not reach later texts
        self._index = KeyIndex()
        self._tables: dict[object, tuple[Describe, Array, int]] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon, ()  # it is only a cache

    def number(self, orths: Array, strings: StringStore | dict[int, str]) -> Array:
        """The type of each token."""
        with self._lock:
            types = self._index.find(orths)
            unseen = types == MISSING
            if unseen.any():
                new, numbers = np.unique(orths[unseen], return_inverse=True)
                types[unseen] = numbers + len(self.spellings)
                with self._growing():
                    self.spellings.extend([strings[orth] for orth in new.tolist()])
                    self._index.add(new)
            return types

    def table(self, describe: Describe, owner: object = None) -> Array:
        """Row n is what `describe` says of type n. An owner keeps only its latest table."""
        key = describe if owner is None else owner
        with self._lock:
            size = len(self.spellings)
            if key not in self._tables or self._tables[key][0] != describe:
                with self._growing():
                    self._tables[key] = describe, describe(self.spellings), size
            _, table, filled = self._tables[key]
            if filled < size:
                if size > len(table):
                    grown = np.empty((max(2 * size, _ROOM), *table.shape[1:]), table.dtype)
                    grown[:filled] = table[:filled]
                    table = grown
                with self._growing():
                    table[filled:size] = describe(self.spellings[filled:])
                self._tables[key] = describe, table, size
            return table

    @contextmanager
    def _growing(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.is_spoilt = True
            raise
