"""A sentence's polarity, by maximum entropy over four classes (Meng and Wang, section 3)."""

from collections.abc import Sequence

import numpy as np

from ..records.sentence_labels import POLARITIES, Labels
from ..weights import State
from .context import Context
from .opinionated import EXTENDED_RECIPE, PAPER_RECIPE
from .sentence_classifier import UNLABELLED, Recipe, SentenceClassifier
from .subtask import EXTENDED, PAPER, Columns, Subtask

# A negated word gets features of its own, or "not good" would count as "good".
_WITH_NEGATION = Recipe(
    templates=tuple(
        name if name.startswith("pos") else f"{name}+negated[0]"
        for name in EXTENDED_RECIPE.templates
    ),
    clues=(
        *PAPER_RECIPE.clues, "quoted", "leans_positive", "leans_negative", "mean_lean",
        "mean_negated_sign", "leaning_vectors",
    ),
    variance=2.0,
    balance=1.0,
)  # fmt: skip
_RECIPES = {PAPER: PAPER_RECIPE, EXTENDED: _WITH_NEGATION}


class Polarity(Subtask):
    kind, fields, classes = "polarity", ("polarity",), POLARITIES

    def _fit(self, context: Context, labels: Sequence[Labels]) -> float:
        classes = [POLARITIES.index(x.polarity) if x.polarity else UNLABELLED for x in labels]
        self._model = SentenceClassifier(_RECIPES[self.features], len(POLARITIES))
        return self._model.fit(context, np.array(classes))

    def _predict(self, context: Context) -> Columns:
        return {"polarity": [POLARITIES[n] for n in self._model.predict(context).tolist()]}

    def _get_parts(self) -> State:
        return {"model": self._model.get_state()}

    def _set_parts(self, state: State) -> None:
        self._model = SentenceClassifier.from_state(state["model"], len(POLARITIES))
