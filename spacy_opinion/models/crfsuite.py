"""Training by CRFsuite (Okazaki 2007), through spacy-crfsuite. Prediction needs neither."""

import struct
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ..chain.jit import Array
from ..errors import needing
from .unconstrained import Unconstrained

# CRFsuite's own interface rounds weights to six decimals, so they are read from its model file.
_FEATURES_OFFSET_AT = 28
_FEATURE = np.dtype([("type", "<u4"), ("source", "<u4"), ("target", "<u4"), ("weight", "<f8")])
_STATE, _TRANSITION = 0, 1


def fit_with_crfsuite(model: Unconstrained, variance: float, iterations: int) -> float:
    """Set the model's weights, and return the penalised loss."""
    import_weights(model, train_estimator(model, variance, iterations))
    return model.loss(variance)


def train_estimator(model: Unconstrained, variance: float, iterations: int) -> Any:
    """A fitted sklearn-crfsuite estimator, whose attributes and labels are the model's numbers."""
    with needing("train", "The crfsuite trainer"):
        from spacy_crfsuite import CRFExtractor, CRFToken
    # spacy-crfsuite passes `pattern` on as it is, so both trainers see the very same features.
    tokens = [
        CRFToken("", "", str(tag), "", dict.fromkeys(map(str, rows), 1.0), None)
        for rows, tag in zip(model.features.rows.tolist(), model.path.tolist(), strict=True)
    ]
    config = {
        "features": [["pattern"]],
        "c1": 0.0,
        "c2": 1 / (2 * variance),
        "max_iter": iterations,
        "all_possible_transitions": True,
    }
    sentences = [tokens[first:last] for first, last in pairwise(model.features.sentences)]
    return CRFExtractor(config).train(sentences).ent_tagger


def import_weights(model: Unconstrained, estimator: Any) -> None:
    data = Path(estimator.modelfile.name).read_bytes()
    (offset,) = struct.unpack_from("<I", data, _FEATURES_OFFSET_AT)
    _name, _size, count = struct.unpack_from("<4sII", data, offset)
    features = np.frombuffer(data, _FEATURE, count, offset + 12)
    info = estimator.tagger_.info()
    tags, rows = _our_numbers(info.labels), _our_numbers(info.attributes)

    crf, n_tags = model.crf, model.crf.lattice.n_tags
    states, moves = (features[features["type"] == kind] for kind in (_STATE, _TRANSITION))
    ours = np.arange(len(crf.keys)).repeat(np.diff(crf.first_weight)) * n_tags + crf.slots
    theirs = rows[states["source"]] * n_tags + tags[states["target"]]
    crf.weights[ours.searchsorted(theirs)] = states["weight"]
    crf.weights[model.transitions[tags[moves["source"]], tags[moves["target"]]]] = moves["weight"]


def _our_numbers(ids: dict[str, str]) -> Array:
    """By CRFsuite's id, the number at the end of each name, such as "0:pattern:17"."""
    names = sorted(ids, key=lambda name: int(ids[name]))
    return np.array([int(name.rpartition(":")[2]) for name in names], np.int64)
