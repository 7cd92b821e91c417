"""A word's vector: the sum of a row for the word and hashed rows for its shape and affixes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..chain.jit import Array
from ..weights import State, take_array
from .attributes import fold, hashed
from .bags import spread_rows
from .hashing import GOLDEN, KeyIndex, hash_string
from .words import Words

_ATTRIBUTES = ("word", "shape", "prefix3", "prefix5", "suffix3")
_HASH_BITS = 14
_UNKNOWN = 1 << _HASH_BITS  # the row after the hashed ones; the vocabulary's rows follow it
_SALTS = np.arange(1, len(_ATTRIBUTES), dtype=np.uint64) * GOLDEN
_RATE_SCALE = 50  # Adagrad wants a far higher rate than the optimizer's Adam


class Embedding:
    """While it trains, a word's row also has a learned linear map of a fixed pretrained vector
    added to it, which places words that the corpus lacks. Saving folds that into the table.
    """

    def __init__(self, vocabulary: Array, table: Array, pretrained: Array | None = None) -> None:
        self.vocabulary, self.table = vocabulary, table
        self._index = KeyIndex(vocabulary)
        pretrained = (
            np.zeros((len(vocabulary), 0), np.float32) if pretrained is None else pretrained
        )
        self._pretrained = np.pad(pretrained, ((1, 0), (0, 0)))
        depth = pretrained.shape[1]
        shape = depth, table.shape[1]
        self.projection = np.random.normal(0, 0.3 / max(depth, 1) ** 0.5, shape).astype(np.float32)
        self._squares = np.full(len(table), 1e-2, np.float32)
        self._is_rounded = not depth
        self._pending: list[tuple[Array, Array]] = []

    @classmethod
    def for_corpus(cls, words: Words, width: int, vectors: Path | None) -> "Embedding":
        """The vocabulary is the words of the vectors file or, without one, those seen twice."""
        pretrained = None
        if vectors is None:
            seen, counts = np.unique(words.describe(hashed("word")), return_counts=True)
            vocabulary = seen[counts > 1]
        else:
            with np.load(vectors) as saved:
                keys = np.array([hash_string(fold(str(w))) for w in saved["words"]], np.uint64)
                vocabulary, firsts = np.unique(keys, return_index=True)
                pretrained = saved["vectors"][firsts].astype(np.float32)
        table = np.random.normal(0, 0.01, (_UNKNOWN + 1 + len(vocabulary), width))
        return cls(vocabulary, table.astype(np.float32), pretrained)

    def find_rows(self, spellings: list[str]) -> Array:
        """[types, attributes] rows of the table; the word's own comes first."""
        hashes = hashed(*_ATTRIBUTES)(spellings)
        rows = np.empty(hashes.shape, np.int64)
        rows[:, 0] = _UNKNOWN + 1 + self._index.find(hashes[:, 0])
        rows[:, 1:] = ((hashes[:, 1:] ^ _SALTS) * GOLDEN) >> np.uint64(64 - _HASH_BITS)
        return rows

    def embed(self, rows: Array, dropout: float = 0.0) -> tuple[Array, Callable[[Array], Array]]:
        """The vectors, and a function that takes their gradient and gives the projection's.

        Dropout hides some words, so that affixes and context learn to stand in for rare ones.
        """
        if dropout:
            rows[np.random.random(len(rows)) < dropout, 0] = _UNKNOWN
        vectors = self.table[rows[:, 0]]
        for column in rows.T[1:]:
            vectors += self.table[column]
        distinct, inverse = np.unique(rows[:, 0], return_inverse=True)
        pretrained = self._pretrained[distinct - _UNKNOWN]
        vectors += (pretrained @ self.projection)[inverse]

        def backprop(d_vectors: Array) -> Array:
            self._pending.append((rows, d_vectors))
            return pretrained.T @ _sum_rows(inverse[:, None], d_vectors, len(distinct))

        return vectors, backprop

    def finish_update(self, rate: float) -> None:
        """Adagrad on the rows that were used; Adam on the whole table would be far slower."""
        rows, d_vectors = map(np.concatenate, zip(*self._pending, strict=True))
        self._pending, self._is_rounded = [], False
        used, inverse = np.unique(rows, return_inverse=True)
        gradient = _sum_rows(inverse.reshape(rows.shape), d_vectors, len(used))
        self._squares[used] += np.einsum("ij,ij->i", gradient, gradient) / gradient.shape[1]
        self.table[used] -= gradient * (_RATE_SCALE * rate / np.sqrt(self._squares[used, None]))

    def as_saved(self) -> "Embedding":
        """What saving and loading would give, so that they change no prediction."""
        return self if self._is_rounded else Embedding.from_state(self.get_state())

    def get_state(self) -> State:
        """Each row is kept as bytes and a scale: a quarter of the size, at no cost in accuracy."""
        table = self.table.copy()
        table[_UNKNOWN:] += self._pretrained @ self.projection
        scales = np.abs(table).max(axis=1, keepdims=True, initial=1e-12) / 127
        scales = np.exp2(np.ceil(np.log2(scales)))  # powers of two, so that saving again is exact
        levels = (table / scales).round().astype(np.int8)
        return {"vocabulary": self.vocabulary, "levels": levels, "scales": scales}

    @classmethod
    def from_state(cls, state: State) -> "Embedding":
        vocabulary = take_array(state, "vocabulary", np.uint64, (None,))
        n_rows = _UNKNOWN + 1 + len(vocabulary)
        table = take_array(state, "levels", np.float32, (n_rows, None))
        table *= take_array(state, "scales", np.float32, (n_rows, 1))
        return cls(vocabulary, table)


def _sum_rows(targets: Array, values: Array, size: int) -> Array:
    """totals[targets[i, k]] += values[i]; np.add.at is ten times slower."""
    totals = np.zeros((size, values.shape[1]), np.float32)
    spread_rows(np.arange(len(targets) + 1) * targets.shape[1], targets.ravel(), values, totals)
    return totals
