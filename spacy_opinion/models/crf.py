"""A conditional random field over sparse features (Lafferty et al. 2001).

    p(tags | words) = exp(sum of the weights of the active features) / Z(words)

A feature pairs a template's value with a slot: a tag, or a part of the lattice. Only pairs seen in
training get a weight. It knows nothing of what the tags mean.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..chain import FAMILIES, Lattice, Posterior, Scores, build_lattice, infer
from ..chain.jit import Array, kernel
from ..errors import OpinionError
from ..weights import State, take_array
from .hashing import KeyIndex
from .lbfgs import Objective, minimise, with_prior
from .templates import Templates

Constraints = tuple[Array, Array, Array]  # follows, can_start, can_end: see build_lattice


class Features(NamedTuple):
    """The weights that are active in a batch."""

    sentences: Array
    rows: Array  # [N, templates on tags] key numbers, or MISSING
    first_local: Array  # [N + 1], or empty
    local: Array  # [K] weight numbers, for the templates on parts


class CRF:
    """`weights` holds one number for each feature, then one for each part of the lattice."""

    def __init__(
        self, templates: Templates, transitions: Sequence[str], constraints: Constraints
    ) -> None:
        if unknown := set(transitions) - set(FAMILIES):
            raise OpinionError(f"Transitions are {', '.join(FAMILIES)}, not {sorted(unknown)}.")
        self.templates = templates
        self.transitions = sorted(set(transitions))
        families = {*self.transitions, *filter(None, templates.families)}
        order = max((-FAMILIES[family][0] - 1 for family in families), default=1)
        self.lattice: Lattice = build_lattice(*constraints, order=order)
        self._is_local = np.array([family is not None for family in templates.families], bool)
        self.set_features(np.zeros(0, np.uint64), np.zeros(0, np.int64))

    def set_features(self, keys: Array, slots: Array) -> None:
        """Give a zero weight to each of these pairs, which come sorted by key."""
        self.keys, first = np.unique(keys, return_index=True)
        self._index = KeyIndex(self.keys)
        self.first_weight = np.append(first, len(keys))
        self.slots = slots.astype(np.uint32)
        self.weights = np.zeros(len(slots) + self.lattice.n_parts)

    def gold_pairs(self, keys: Array, path: Array, sentences: Array) -> Array:
        """[pairs, 2] the distinct (key, slot) along the gold paths."""
        arcs = self.lattice.arcs_along(path, sentences)
        slots = np.empty_like(keys)
        for column, family in enumerate(self.templates.families):
            slots[:, column] = self.lattice.parts[family][arcs] if family else path
        return distinct_pairs(np.stack([keys.ravel(), slots.ravel()], axis=1))

    def featurize(self, keys: Array, sentences: Array) -> Features:
        rows = self._index.find(keys)
        if not self._is_local.any():
            return Features(sentences, rows, *np.zeros((2, 0), np.int64))
        local_rows = rows[:, self._is_local]
        counts = np.where(local_rows < 0, 0, np.diff(self.first_weight, append=0)[local_rows])
        ends = counts.cumsum()
        shifts = self.first_weight[local_rows.ravel()] - (ends - counts.ravel())
        local = np.arange(counts.sum()) + shifts.repeat(counts.ravel())
        first_local = np.append(0, counts.sum(axis=1).cumsum())
        rows = np.ascontiguousarray(rows[:, ~self._is_local])
        return Features(sentences, rows, first_local, local)

    def score(self, features: Features, dense: Array | None = None) -> Scores:
        """`dense` is [N, tags] further scores, from an encoder."""
        shape = len(features.rows), self.lattice.n_tags
        unary = np.zeros(shape) if dense is None else dense.astype(np.float64)
        if features.rows.size:
            _add_weights(features.rows, self.first_weight, self.slots, self.weights, unary)
        arcs = np.zeros(len(self.lattice.histories))
        for family in self.transitions:
            arcs += self.weights[len(self.slots) :][self.lattice.parts[family]]
        parts = self.slots[features.local].astype(np.int64)
        return Scores(unary, arcs, features.first_local, parts, self.weights[features.local])

    def decode(
        self, features: Features, dense: Array | None = None, beam: float = math.inf
    ) -> Posterior:
        best = infer(self.lattice, self.score(features, dense), features.sentences, beam=beam)
        # The path would be ill-formed, and the kernels that follow it check no bounds.
        if not math.isfinite(best.log_partitions.sum()):
            raise OpinionError("The model's scores overflow: its weights are damaged or diverged.")
        return best

    def gradient(
        self, features: Features, path: Array, dense: Array | None = None
    ) -> tuple[float, Array, Array]:
        """-log p(path), with its derivatives by the weights and by `dense`.

        A `path` of [N, tags] flags stands for all the paths that keep to the flagged tags.
        """
        scores = self.score(features, dense)
        free, gold = self._marginals(features, scores), self._marginals(features, scores, path)
        loss = free.log_partitions.sum() - gold.log_partitions.sum()
        d_weights = self._counts(features, free) - self._counts(features, gold)
        return loss, d_weights, free.unary - gold.unary

    def objective(self, features: Features, path: Array, beam: float = math.inf) -> Objective:
        """-log p(path) as a function of the weights: log Z - weights . gold counts"""
        observed = self.gold_counts(features, path)

        def loss_and_gradient(weights: Array) -> tuple[float, Array]:
            self.weights = weights
            free = infer(
                self.lattice, self.score(features), features.sentences, decode=False, beam=beam
            )
            loss = free.log_partitions.sum() - (weights * observed).sum()
            return loss, self._counts(features, free) - observed

        return loss_and_gradient

    def fit(
        self,
        features: Features,
        path: Array,
        variance: float,
        iterations: int,
        beam: float = math.inf,
        is_free: Array | bool = True,
    ) -> float:
        """Learn the weights that are free, under a Gaussian prior. Returns the penalised loss."""
        # The loss curves more sharply along frequent features. Shorter steps there save L-BFGS
        # most of its iterations; the exponent is the best of those tried.
        scales = is_free * (1 + variance * self.gold_counts(features, path)) ** -0.3
        objective = with_prior(self.objective(features, path, beam), variance)
        self.weights, loss = minimise(objective, len(self.weights), iterations, scales=scales)
        return loss

    def gold_counts(self, features: Features, path: Array) -> Array:
        """How often each weight is active along the path."""
        return self._counts(features, self._marginals(features, self.score(features), path))

    def _marginals(
        self, features: Features, scores: Scores, path: Array | None = None
    ) -> Posterior:
        if path is not None:
            on_path = path if path.ndim == 2 else path[:, None] == np.arange(self.lattice.n_tags)
            scores = scores._replace(unary=np.where(on_path, scores.unary, -math.inf))
        return infer(self.lattice, scores, features.sentences, decode=False)

    def _counts(self, features: Features, marginals: Posterior) -> Array:
        """How often each weight is expected to be active."""
        counts = np.bincount(features.local, marginals.local, len(self.weights)).astype(np.float64)
        _add_counts(features.rows, self.first_weight, self.slots, marginals.unary, counts)
        for family in self.transitions:
            parts = self.lattice.parts[family]
            counts[len(self.slots) :] += np.bincount(parts, marginals.arcs, self.lattice.n_parts)
        return counts

    def get_state(self) -> State:
        return {
            "keys": self.keys,
            "sizes": np.diff(self.first_weight).astype(np.uint16),
            "slots": self.slots.astype(np.min_scalar_type(self.slots.max(initial=0))),
            "weights": self.weights.astype(np.float32),
        }

    def set_state(self, state: State) -> None:
        keys = take_array(state, "keys", np.uint64, (None,))
        if (keys[1:] <= keys[:-1]).any():
            raise ValueError("keys are not sorted")
        sizes = take_array(state, "sizes", np.int64, keys.shape, below=len(state["slots"]) + 1)
        n_slots = self.lattice.n_parts if self._is_local.any() else self.lattice.n_tags
        slots = take_array(state, "slots", np.int64, (sizes.sum(),), below=n_slots)
        self.set_features(keys.repeat(sizes), slots)
        self.weights = take_array(state, "weights", np.float64, self.weights.shape)


def any_order(n_tags: int) -> Constraints:
    """Constraints that forbid nothing."""
    return np.ones((n_tags, n_tags), bool), np.ones(n_tags, bool), np.ones(n_tags, bool)


def distinct_pairs(pairs: Array) -> Array:
    """The distinct rows of a two-column array, sorted; much quicker than np.unique(axis=0)."""
    pairs = pairs[np.lexsort(pairs.T[::-1])]
    return pairs[np.append(True, (pairs[1:] != pairs[:-1]).any(axis=1))[: len(pairs)]]


@kernel
def _add_weights(rows: Array, first: Array, slots: Array, weights: Array, unary: Array) -> None:
    for word in range(rows.shape[0]):
        scores = unary[word]
        for row in rows[word]:
            if row >= 0:
                for n in range(np.uint64(first[row]), np.uint64(first[row + 1])):
                    if slots[n] < len(scores):  # a damaged file could put a part here
                        scores[slots[n]] += weights[n]


@kernel
def _add_counts(rows: Array, first: Array, slots: Array, marginals: Array, counts: Array) -> None:
    for word in range(rows.shape[0]):
        expected = marginals[word]
        for row in rows[word]:
            if row >= 0:
                for n in range(np.uint64(first[row]), np.uint64(first[row + 1])):
                    if slots[n] < len(expected):
                        counts[n] += expected[slots[n]]
