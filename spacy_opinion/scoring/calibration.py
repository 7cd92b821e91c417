"""Whether a confidence of 0.8 is right eight times in ten."""

from collections.abc import Iterable

import numpy as np

from ..chain.jit import Array
from ..records.annotation import Annotation
from .spans import triplets


def judge_confidences(pairs: Iterable[tuple[Annotation, Annotation]]) -> tuple[Array, Array]:
    """For (predicted, gold) pairs: each predicted triplet's confidence, and whether it is right."""
    rows = []
    for predicted, gold in pairs:
        wanted = set(triplets(gold))
        for link, triplet in zip(predicted.links, triplets(predicted), strict=True):
            rows.append((link.confidence, triplet in wanted))
    confidences, right = np.array(rows, float).reshape(-1, 2).T
    return confidences, right


def calibration_error(confidences: Array, right: Array, n_bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    bins = np.minimum((confidences * n_bins).astype(int), n_bins - 1)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / max(len(bins), 1))
