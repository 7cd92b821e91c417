"""CRFsuite's model: any tag of the corpus may follow any other, and the start has no weights.

Its weights are then moved into a constrained CRF, whose spans are always well formed.
"""

import math

import numpy as np

from ..chain.jit import Array
from ..chain.lattice import START
from .crf import CRF, any_order
from .gold import Gold
from .lbfgs import with_prior

_NEVER = -30.0  # the score of moving to a tag that the corpus lacks


class Unconstrained:
    """The twin of a first-order CRF that has its features already."""

    def __init__(self, constrained: CRF, keys: Array, gold: Gold) -> None:
        self._constrained = constrained
        self._tags, self.path = np.unique(gold.path, return_inverse=True)
        self.crf = CRF(constrained.templates, constrained.transitions, any_order(len(self._tags)))
        self.crf.set_features(
            constrained.keys.repeat(np.diff(constrained.first_weight)),
            self._tags.searchsorted(constrained.slots),
        )
        # CRFsuite always has transitions, but sentences of one word never use them.
        sentences = gold.words.sentences if constrained.transitions else np.arange(len(keys) + 1)
        self.features = self.crf.featurize(keys, sentences)
        before, after = self.crf.lattice.histories.T
        numbers = len(self.crf.slots) + self.crf.lattice.parts["previous"]
        # [tags, tags] the number of each transition's weight
        self.transitions = np.empty((len(self._tags),) * 2, np.int64)
        self.transitions[before[before != START], after[before != START]] = numbers[before != START]
        self._starts = numbers[before == START]

    def fit(self, variance: float, iterations: int, beam: float = math.inf) -> float:
        is_free = ~np.isin(np.arange(len(self.crf.weights)), self._starts)
        return self.crf.fit(self.features, self.path, variance, iterations, beam, is_free)

    def loss(self, variance: float) -> float:
        """The penalised loss of the present weights."""
        objective = with_prior(self.crf.objective(self.features, self.path), variance)
        return objective(self.crf.weights)[0]

    def hand_back(self) -> None:
        """Give the constrained CRF these weights."""
        crf, n_features = self._constrained, len(self.crf.slots)
        scores = np.full((crf.lattice.n_tags + 1, crf.lattice.n_tags), _NEVER)  # START is last
        scores[np.ix_(self._tags, self._tags)] = self.crf.weights[self.transitions]
        scores[START, self._tags] = 0.0
        crf.weights[:n_features] = self.crf.weights[:n_features]
        crf.weights[n_features + crf.lattice.parts["previous"]] = scores[
            tuple(crf.lattice.histories.T)
        ]
