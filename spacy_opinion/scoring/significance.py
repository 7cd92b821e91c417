"""Whether methods differ by more than their folds do. None stands for "cannot be told"."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

_ROUNDING = 1e-12


def anova(samples: Sequence[Sequence[float]]) -> float | None:
    """The p value of a one-way ANOVA, with one sample of fold scores for each method."""
    if len(samples) < 2 or not any(map(_varies, samples)):
        return None
    return float(stats.f_oneway(*samples).pvalue)


def paired_test(first: Sequence[float], second: Sequence[float]) -> float | None:
    """The p value of a two-sided t-test on the differences, fold by fold."""
    if not _varies(np.subtract(first, second).tolist()):
        return None
    return float(stats.ttest_rel(first, second).pvalue)


def _varies(values: Sequence[float]) -> bool:
    return len(values) > 1 and max(values) - min(values) > _ROUNDING
