"""Which sentences are opinionated (Meng and Wang, section 2, and their suggestion in section 7)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.sentence_labels import Labels
from ..weights import State
from .clues import share
from .context import Context
from .sentence_classifier import UNLABELLED, Recipe, SentenceClassifier
from .subtask import EXTENDED, PAPER, Columns, Subtask, check_choice, window
from .word_tagger import WordTagger

SENTENCE_CRF, MAXENT, WORD_CRF = METHODS = "sentence_crf", "maxent", "word_crf"

PAPER_RECIPE = Recipe(("word[0]", "pos[0]"), ("number", "opinion", "proposal"), variance=10.0)
EXTENDED_RECIPE = Recipe(
    templates=(
        *PAPER_RECIPE.templates, "word[0]+word[1]", "pos[0]+pos[1]", "cluster[0]", "subcluster[0]",
        "prefix1[0]+shape[0]", "suffix1[0]", "prefix5[0]",
    ),
    clues=(*PAPER_RECIPE.clues, "positive", "negative", "quoted", "vectors"),
)  # fmt: skip
_RECIPES = {PAPER: PAPER_RECIPE, EXTENDED: replace(EXTENDED_RECIPE, boosts=(1.0, 1.3))}

_PAPER_WORDS = (*window("word", 2), *window("pos", 2), *window("opinion", 2))
_WORD_TEMPLATES = {
    PAPER: _PAPER_WORDS,
    EXTENDED: (*_PAPER_WORDS, "cluster[0]", "subcluster[0]", "quoted[0]", "proposal[0]"),
}
_WORD_VARIANCE = 1.0


class Opinionated(Subtask):
    kind, fields, classes = "sentences", ("opinionated",), ("factual", "opinionated")

    def __init__(
        self, method: str = SENTENCE_CRF, features: str = EXTENDED, context: bool = True
    ) -> None:
        """Without `context`, each sentence is judged alone."""
        super().__init__(features)
        self.method, self.context = check_choice("method", method, METHODS), context
        if not context and method != MAXENT:
            raise OpinionError(f"The method {method} always reads the context; {MAXENT} need not.")
        self._model: SentenceClassifier | WordTagger

    def _fit(self, context: Context, labels: Sequence[Labels]) -> float:
        judged = (each.opinionated for each in labels)
        classes = np.array([UNLABELLED if each is None else int(each) for each in judged])
        if self.method == WORD_CRF:
            self._model = WordTagger(_WORD_TEMPLATES[self.features], len(self.classes))
            path = classes[context.words.sentence_of]
            return self._model.fit(*_read_documents(context, self._model), path, _WORD_VARIANCE)
        recipe = _RECIPES[self.features]
        recipe = replace(
            recipe,
            degree=self.context and self.method == MAXENT,
            chained=self.method == SENTENCE_CRF,
        )
        self._model = SentenceClassifier(recipe, len(self.classes))
        return self._model.fit(context, classes)

    def _predict(self, context: Context) -> Columns:
        if isinstance(self._model, WordTagger):
            votes = self._model.decode(*_read_documents(context, self._model)).path
            return {"opinionated": (share(context, votes) > 0.5).tolist()}
        return {"opinionated": (self._model.predict(context) > 0).tolist()}

    def _get_parts(self) -> State:
        return {"votes": isinstance(self._model, WordTagger), "model": self._model.get_state()}

    def _set_parts(self, state: State) -> None:
        kind = WordTagger if state["votes"] else SentenceClassifier
        self._model = kind.from_state(state["model"], len(self.classes))


def _read_documents(context: Context, tagger: WordTagger) -> tuple[Array, Array]:
    """Keys and bounds, with each document as one sequence."""
    words = replace(context.words, sentences=np.unique(context.words.doc_bounds))
    return context.keys(tagger.templates, words), words.sentences
