"""A document's subjectivity degree, by a linear SVM on its words and parts of speech.

loss = sum over documents and degrees of max(0, 1 - y * score)^2, where y is 1 or -1
"""

import numpy as np

from ..chain.jit import Array
from ..records.sentence_labels import DEGREES
from ..weights import State
from .bags import BagModel, Bags
from .context import Context

_TEMPLATES = ("word[0]", "pos[0]")
_VARIANCE = 1.0
_FOLDS = 5


class DegreeSVM:
    """Degrees are places in DEGREES, one for each document that has words."""

    def __init__(self, model: BagModel) -> None:
        self._model = model

    @classmethod
    def trained(cls, context: Context, degrees: Array) -> tuple["DegreeSVM", Array]:
        """The SVM, and each document's degree as guessed by one that did not see the document.

        What learns from those guesses trusts them no more than they deserve on new text.
        """
        svm = cls(BagModel.for_corpus(context.keys(_TEMPLATES), 1, len(DEGREES)))
        bags, folds = svm._collect(context), np.arange(len(degrees)) % _FOLDS
        guesses = np.empty_like(degrees)
        for fold in np.unique(folds):
            svm._fit(bags, degrees, folds != fold)
            guesses[folds == fold] = svm._model.score(bags)[folds == fold].argmax(axis=1)
        svm._fit(bags, degrees, np.ones(len(degrees), bool))
        return svm, guesses

    def predict(self, context: Context) -> Array:
        return self._model.score(self._collect(context)).argmax(axis=1)

    def get_state(self) -> State:
        return self._model.get_state()

    @classmethod
    def from_state(cls, state: State) -> "DegreeSVM":
        return cls(BagModel.from_state(state, 1, len(DEGREES)))

    def _collect(self, context: Context) -> Bags:
        bounds = np.unique(context.words.doc_bounds)
        return self._model.collect(context.keys(_TEMPLATES), bounds, np.ones((len(bounds) - 1, 1)))

    def _fit(self, bags: Bags, degrees: Array, is_seen: Array) -> None:
        signs = np.where(degrees[:, None] == np.arange(len(DEGREES)), 1.0, -1.0)

        def squared_hinge(scores: Array, nothing: Array) -> tuple[float, Array, Array]:
            shortfall = (1 - signs * scores).clip(min=0) * is_seen[:, None]
            return np.square(shortfall).sum(), -2 * signs * shortfall, nothing

        self._model.fit(bags, squared_hinge, _VARIANCE, 0)
