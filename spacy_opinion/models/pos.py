"""A small part-of-speech tagger, so that the paper's models work on a blank pipeline."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from .. import weights
from ..chain.jit import Array
from ..weights import State
from .crf import CRF, Features, any_order
from .hashing import hash_string
from .templates import Templates
from .words import Words

KIND = "pos"
_TEMPLATES = (
    "word[-1]", "word[0]", "word[1]", "shape[0]", "prefix1[0]+shape[-1]", "prefix3[0]",
    "suffix1[0]", "suffix2[0]", "suffix3[0]", "suffix4[0]", "suffix2[1]",
)  # fmt: skip
_VARIANCE = 3.0
_ITERATIONS = 50
_BEAM = 5.0  # as accurate as exact decoding on the development set, at four times the speed


class PosTagger:
    def __init__(self, tags: Sequence[str], templates: Sequence[str] = _TEMPLATES) -> None:
        self.tags = list(tags)
        self._hashes = np.array([hash_string(tag) for tag in tags], np.uint64)
        self._crf = CRF(Templates(templates), ["previous"], any_order(len(tags)))

    @classmethod
    def trained(cls, words: Words, tags: Sequence[str]) -> "PosTagger":
        """`tags` has one for each word."""
        names, path = np.unique(tags, return_inverse=True)
        tagger = cls(names.tolist())
        crf = tagger._crf
        crf.set_features(*crf.gold_pairs(crf.templates.keys(words), path, words.sentences).T)
        crf.fit(tagger._featurize(words), path, _VARIANCE, _ITERATIONS)
        return tagger

    def predict(self, words: Words) -> Array:
        """[N] the hash of each word's tag."""
        return self._hashes[self._crf.decode(self._featurize(words), beam=_BEAM).path]

    def to_bytes(self) -> bytes:
        crf = self._crf.get_state()
        crf["weights"] = crf["weights"].astype(np.float16)
        state: State = {"tags": self.tags, "templates": self._crf.templates.names, "crf": crf}
        return weights.dumps(KIND, state)

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> "PosTagger":
        with weights.loading(KIND, data, source) as state:
            tagger = cls(state["tags"], state["templates"])
            tagger._crf.set_state(state["crf"])
        return tagger

    def _featurize(self, words: Words) -> Features:
        return self._crf.featurize(self._crf.templates.keys(words), words.sentences)


@cache
def bundled_tagger() -> PosTagger:
    """Penn Treebank tags for English."""
    return PosTagger.from_bytes(weights.read_bundled(KIND, "en"), "The bundled tagger's file")
