"""Fitting a tagger's confidences to how often it is right on labelled text."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..chain.jit import Array
from ..errors import OpinionError
from ..models.lbfgs import minimise
from ..models.linker import log_loss, log_odds
from ..models.opinion_crf import OpinionCRF
from ..pipes.tagger import last_tagger, predict_beside_gold
from ..pipes.trained import TrainedTagger
from ..scoring.calibration import calibration_error, judge_confidences

_FEWEST_OPINIONS = 30


def calibrate(nlp: Language, gold: Sequence[Doc]) -> tuple[float, float]:
    """Calibrate the last trained tagger, and return its error before and after."""
    model = last_tagger(nlp, TrainedTagger).ready_model()
    if not isinstance(model, OpinionCRF):
        raise OpinionError(
            f"Only opinion_crf can be calibrated, and this model is an {model.kind}."
        )

    def judge() -> tuple[Array, Array]:
        return judge_confidences(predict_beside_gold(nlp, gold))

    confidences, right = judge()
    if len(right) < _FEWEST_OPINIONS:
        raise OpinionError(
            f"Calibration needs {_FEWEST_OPINIONS} predicted opinions, not {len(right)}."
        )
    inputs = np.column_stack([log_odds(confidences), np.ones(len(right))])

    def objective(line: Array) -> tuple[float, Array]:
        loss, d_logits = log_loss(inputs @ line, right)
        return loss, d_logits @ inputs

    (slope, shift), _ = minimise(objective, 2, 100, 1e-9)
    model.calibration = slope * model.calibration + np.array([0, shift])  # one line after the other
    return calibration_error(confidences, right), calibration_error(*judge())
