"""A first-order CRF over words, for the word-level vote and for holders and targets."""

from collections.abc import Sequence

import numpy as np

from ..chain import Posterior
from ..chain.jit import Array
from ..weights import State
from .context import make_templates
from .crf import CRF, any_order

_ITERATIONS = 80
_MOST_WEIGHTS = 20_000


class WordTagger:
    """Takes the templates' keys at each word, and the bounds of non-empty sequences of words."""

    def __init__(self, templates: Sequence[str], n_tags: int) -> None:
        self.templates = list(templates)
        self._crf = CRF(make_templates(tuple(templates)), ["previous"], any_order(n_tags))

    def fit(self, keys: Array, bounds: Array, path: Array, variance: float) -> float:
        """`path` is negative in the sequences, or their parts, that are not to be learnt from."""
        is_known = path >= 0
        bounds = np.unique(np.append(0, is_known.cumsum())[bounds])
        crf, keys, path = self._crf, keys[is_known], path[is_known]
        pairs = crf.gold_pairs(keys, path, bounds)
        crf.set_features(*pairs.T)
        if len(pairs) > _MOST_WEIGHTS:  # a short run tells which features matter
            crf.fit(crf.featurize(keys, bounds), path, variance, _ITERATIONS // 3)
            strongest = np.argsort(-np.abs(crf.weights[: len(pairs)]), kind="stable")
            crf.set_features(*pairs[np.sort(strongest[:_MOST_WEIGHTS])].T)
        loss = crf.fit(crf.featurize(keys, bounds), path, variance, _ITERATIONS)
        crf.weights = crf.weights.astype(np.float16).astype(np.float64)  # as they will be stored
        return loss

    def decode(self, keys: Array, bounds: Array) -> Posterior:
        return self._crf.decode(self._crf.featurize(keys, bounds))

    def get_state(self) -> State:
        crf = self._crf.get_state() | {"weights": self._crf.weights.astype(np.float16)}
        return {"templates": self.templates, "crf": crf}

    @classmethod
    def from_state(cls, state: State, n_tags: int) -> "WordTagger":
        tagger = cls(state["templates"], n_tags)
        tagger._crf.set_state(state["crf"])
        return tagger
