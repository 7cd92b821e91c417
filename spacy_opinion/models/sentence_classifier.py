"""Gives each sentence a class: by maximum entropy, or by a CRF over a document's sentences.

Maximum entropy is the same chain, cut after every sentence.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise

import numpy as np

from ..chain import Scores, build_lattice, infer
from ..chain.jit import Array
from ..records.sentence_labels import DEGREES, subjectivity
from ..weights import State, take_array
from .bags import BagModel, Bags
from .clues import count_columns, read_clues
from .context import Context, make_templates
from .crf import any_order
from .degree import DegreeSVM
from .sentences import doc_sentences

UNLABELLED = -1


@dataclass(frozen=True)
class Recipe:
    templates: Sequence[str]
    clues: Sequence[str]
    around: Sequence[str] = ()  # see read_clues
    variance: float = 1.0
    degree: bool = False  # whether the document's subjectivity degree is a feature
    chained: bool = False
    # A class's probability is divided by its frequency to this power, and multiplied by its boost.
    balance: float = 0.0
    boosts: Sequence[float] = (1.0,)


class SentenceClassifier:
    """Class 0 is the sentence without an opinion."""

    def __init__(self, recipe: Recipe, n_classes: int) -> None:
        self.recipe, self._n_classes = recipe, n_classes
        self._lattice = build_lattice(*any_order(n_classes))
        self._svm: DegreeSVM | None = None

    def fit(self, context: Context, classes: Array) -> float:
        """`classes` has one for each sentence, or UNLABELLED. Returns the penalised loss."""
        is_known, guesses = classes != UNLABELLED, None
        docs = np.unique(doc_sentences(context.words))
        if self.recipe.degree:
            judged = (classes[a:b][is_known[a:b]] > 0 for a, b in pairwise(docs))
            degrees = np.array([DEGREES.index(subjectivity(each.tolist())) for each in judged])
            self._svm, guesses = DegreeSVM.trained(context, degrees)
        keys, clues = context.keys(self.recipe.templates), self._read_clues(context, guesses)
        self._model = BagModel.for_corpus(keys, clues.shape[1], self._n_classes)
        path = classes[is_known]
        bounds = np.unique(np.append(0, is_known.cumsum())[self._chains(context)])
        on_path = path[:, None] == np.arange(self._n_classes)
        n_arcs = len(self._lattice.histories)
        taken = np.bincount(self._lattice.arcs_along(path, bounds), minlength=n_arcs)

        def loss(scores: Array, arcs: Array) -> tuple[float, Array, Array]:
            known, d_scores = scores[is_known], np.zeros_like(scores)
            free = infer(self._lattice, Scores(known, arcs), bounds, decode=False)
            d_scores[is_known] = free.unary - on_path
            value = free.log_partitions.sum() - known[on_path].sum() - arcs @ taken
            return value, d_scores, free.arcs - taken

        bags = self._model.collect(keys, context.words.sentences, clues)
        value, self._arcs = self._model.fit(bags, loss, self.recipe.variance, n_arcs)
        counts = on_path.sum(axis=0)
        self._boosts = (counts > 0) * counts.clip(min=1) ** -self.recipe.balance
        self._boosts *= self.recipe.boosts
        return value

    def probabilities(self, context: Context) -> Array:
        scores = Scores(self._model.score(self._collect(context)), self._arcs)
        return infer(self._lattice, scores, self._chains(context), decode=False).unary

    def predict(self, context: Context) -> Array:
        return (self.probabilities(context) * self._boosts).argmax(axis=1)

    def get_state(self) -> State:
        return {
            "recipe": asdict(self.recipe),
            "model": self._model.get_state(),
            "arcs": self._arcs,
            "boosts": self._boosts,
            "svm": self._svm and self._svm.get_state(),
        }

    @classmethod
    def from_state(cls, state: State, n_classes: int) -> "SentenceClassifier":
        self = cls(Recipe(**state["recipe"]), n_classes)
        make_templates(tuple(self.recipe.templates))
        n_clues = count_columns(self.recipe.clues, self.recipe.around)
        n_clues += len(DEGREES) if self.recipe.degree else 0
        self._model = BagModel.from_state(state["model"], n_clues, n_classes)
        self._arcs = take_array(state, "arcs", np.float64, (len(self._lattice.histories),))
        self._boosts = take_array(state, "boosts", np.float64, (n_classes,))
        self._svm = DegreeSVM.from_state(state["svm"]) if self.recipe.degree else None
        return self

    def _collect(self, context: Context) -> Bags:
        clues = self._read_clues(context, self._svm.predict(context) if self._svm else None)
        keys = context.keys(self.recipe.templates)
        return self._model.collect(keys, context.words.sentences, clues)

    def _read_clues(self, context: Context, degrees: Array | None) -> Array:
        clues = read_clues(context, self.recipe.clues, self.recipe.around)
        if degrees is None:
            return clues
        sizes = np.diff(np.unique(doc_sentences(context.words)))
        return np.hstack([clues, np.eye(len(DEGREES))[degrees.repeat(sizes)]])

    def _chains(self, context: Context) -> Array:
        if self.recipe.chained:
            return np.unique(doc_sentences(context.words))
        return np.arange(len(context.words.sentences))
