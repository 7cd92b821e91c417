"""A linear model of sentences or documents, over the features that occur anywhere in them.

scores = (sum of the weights of the distinct keys) / sqrt(words) + clues . clue weights
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array, kernel
from ..weights import State, take_array
from .hashing import KeyIndex
from .lbfgs import minimise, with_prior

_MOST_KEYS = 16_000
_ITERATIONS = 150

# scores [items, classes], further weights -> loss, and its derivatives by both
Loss = Callable[[Array, Array], tuple[float, Array, Array]]


class Bags(NamedTuple):
    """Item n has the known keys `rows[first[n]:first[n + 1]]`."""

    first: Array
    rows: Array
    scales: Array  # [items]
    clues: Array  # [items, columns]


class BagModel:
    def __init__(self, keys: Array, n_clues: int, n_classes: int) -> None:
        self._keys, self._index = keys, KeyIndex(keys)
        self._weights = np.zeros((len(keys) + n_clues, n_classes))

    @classmethod
    def for_corpus(cls, keys: Array, n_clues: int, n_classes: int) -> "BagModel":
        """An untrained model with weights for the commonest keys."""
        return cls(commonest(keys, _MOST_KEYS), n_clues, n_classes)

    def collect(self, keys: Array, bounds: Array, clues: Array) -> Bags:
        """`keys` is [N, templates], and `bounds` cuts its words into items."""
        rows, first = self._index.find(keys), np.zeros(len(bounds), np.int64)
        _drop_repeats(rows.ravel(), bounds * keys.shape[1], np.zeros(len(self._keys), "i4"), first)
        return Bags(first, rows.ravel()[: first[-1]], np.diff(bounds) ** -0.5, clues)

    def score(self, bags: Bags) -> Array:
        scores = np.zeros((len(bags.clues), self._weights.shape[1]))
        add_rows(bags.first, bags.rows, self._weights, scores)
        return scores * bags.scales[:, None] + bags.clues @ self._weights[len(self._keys) :]

    def fit(self, bags: Bags, loss: Loss, variance: float, n_further: int) -> tuple[float, Array]:
        """The penalised loss, and the further weights that `loss` takes."""
        shape, size = self._weights.shape, self._weights.size

        def objective(weights: Array) -> tuple[float, Array]:
            self._weights = weights[:size].reshape(shape)
            value, d_scores, d_further = loss(self.score(bags), weights[size:])
            d_weights = np.zeros(shape)
            spread_rows(bags.first, bags.rows, d_scores * bags.scales[:, None], d_weights)
            d_weights[len(self._keys) :] = bags.clues.T @ d_scores
            return value, np.append(d_weights, d_further)

        weights, value = minimise(with_prior(objective, variance), size + n_further, _ITERATIONS)
        # Rounded as they will be stored, so that saving changes no result.
        self._weights = weights[:size].reshape(shape).astype(np.float16).astype(np.float64)
        return value, weights[size:]

    def get_state(self) -> State:
        return {"keys": self._keys, "weights": self._weights.astype(np.float16)}

    @classmethod
    def from_state(cls, state: State, n_clues: int, n_classes: int) -> "BagModel":
        model = cls(take_array(state, "keys", np.uint64, (None,)), n_clues, n_classes)
        model._weights = take_array(state, "weights", np.float64, model._weights.shape)
        return model


def commonest(keys: Array, most: int, least: int = 1) -> Array:
    """At most `most` distinct keys, each of which occurs at least `least` times."""
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[: min(most, (counts >= least).sum())]]


@kernel
def _drop_repeats(rows: Array, bounds: Array, last_seen: Array, first: Array) -> None:
    kept = 0
    for item in range(1, len(bounds)):
        for n in range(bounds[item - 1], bounds[item]):
            row = rows[n]
            if row >= 0 and last_seen[row] != item:
                last_seen[row], rows[kept] = item, row
                kept += 1
        first[item] = kept


@kernel
def add_rows(first: Array, rows: Array, weights: Array, scores: Array) -> None:
    for item in range(len(scores)):
        for row in rows[first[item] : first[item + 1]]:
            for label in range(scores.shape[1]):
                scores[item, label] += weights[row, label]


@kernel
def spread_rows(first: Array, rows: Array, d_scores: Array, d_weights: Array) -> None:
    for item in range(len(d_scores)):
        for row in rows[first[item] : first[item + 1]]:
            for label in range(d_scores.shape[1]):
                d_weights[row, label] += d_scores[item, label]
