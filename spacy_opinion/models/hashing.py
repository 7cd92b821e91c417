"""Whole arrays of 64-bit keys, combined and looked up without Python."""

import numpy as np
from spacy.strings import hash_string as hash_string  # type: ignore[attr-defined]

from ..chain.jit import Array, kernel, step

MISSING = -1
GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@step
def mix(key: np.uint64, value: np.uint64) -> np.uint64:
    """The key of a sequence, from the key of its beginning and its last value."""
    key = (key ^ value) * GOLDEN
    return key ^ (key >> _HALF)


class KeyIndex:
    """Numbers distinct, well-mixed keys in the order of their arrival."""

    def __init__(self, keys: Array | None = None) -> None:
        self.size = 0
        self.table = np.zeros((16, 2), np.uint64)  # open addressing; rows are (key, number + 1)
        if keys is not None:
            self.add(keys)

    def add(self, keys: Array) -> None:
        first, self.size = self.size, self.size + len(keys)
        entries = np.column_stack([keys, np.arange(first + 1, self.size + 1, dtype=np.uint64)])
        if 2 * self.size > len(self.table):
            entries = np.concatenate([self.table[self.table[:, 1] > 0], entries])
            self.table = np.zeros((2 << self.size.bit_length(), 2), np.uint64)
        _insert(self.table, entries)

    def find(self, keys: Array) -> Array:
        """The number of each key, or MISSING."""
        numbers = np.empty(keys.shape, np.int64)
        _find(self.table, keys.ravel(), numbers.ravel())
        return numbers


@step
def _probe(table: Array, key: np.uint64) -> np.int64:
    mask = len(table) - 1
    slot = np.int64(key) & mask
    while table[slot, 1] and table[slot, 0] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _insert(table: Array, entries: Array) -> None:
    for n in range(len(entries)):
        slot = _probe(table, entries[n, 0])
        table[slot, 0], table[slot, 1] = entries[n, 0], entries[n, 1]


@kernel
def _find(table: Array, keys: Array, numbers: Array) -> None:
    for n in range(len(keys)):
        numbers[n] = np.int64(table[_probe(table, keys[n]), 1]) - 1
