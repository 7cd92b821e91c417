"""Fitting a tagger's confidences to how often it is right on labelled text."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..chain.jit import Array
from ..errors import OpinionError
from ..models.lbfgs import minimise
from ..models.linker import log_loss, log_odds
from ..pipes.trained import TrainedTagger
from ..records import store
from ..scoring.calibration import calibration_error, judge_confidences

_FEWEST_OPINIONS = 30


def calibrate(nlp: Language, gold: Sequence[Doc]) -> tuple[str, float, float]:
    """Calibrate the last trained tagger, and return its name and its error before and after."""
    taggers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TrainedTagger)]
    if not taggers:
        raise OpinionError("The pipeline has no trained opinion component to calibrate.")
    model = taggers[-1].ready_model()

    def judge() -> tuple[Array, Array]:
        docs = nlp.pipe(doc.text for doc in gold)
        predicted = (store.read(doc, taggers[-1].cfg["key"]) for doc in docs)
        return judge_confidences(zip(predicted, map(store.read, gold), strict=True))

    confidences, right = judge()
    if len(right) < _FEWEST_OPINIONS:
        raise OpinionError(
            f"Calibration needs {_FEWEST_OPINIONS} predicted opinions, and this text gives {len(right)}."
        )
    inputs = np.column_stack([log_odds(confidences), np.ones(len(right))])

    def objective(line: Array) -> tuple[float, Array]:
        loss, d_logits = log_loss(inputs @ line, right)
        return loss, d_logits @ inputs

    (slope, shift), _ = minimise(objective, 2, 100, 1e-9)
    model.calibration = slope * model.calibration + [0, shift]  # one line after the other
    return taggers[-1].name, calibration_error(confidences, right), calibration_error(*judge())
