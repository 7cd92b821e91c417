"""Intervals and tests, and how much data they need. Intervals are 95% ones."""

import numpy as np
import polars as pl

MIN_REVIEWS = 30  # in a product, month or file, for a share of them to be shown
MIN_MENTIONS = 5  # reviews behind a finding
MIN_RATED = 10  # on each side of a difference in rating
MIN_RATIO = 1.5  # of two shares, for their difference to matter
FALSE_ALARMS = 0.01  # the chance of any finding of one kind in a report of pure noise

_Z = 1.959964
_TAIL_TERMS = 40  # each is under 1 / MIN_RATIO of the one before


def share(count: pl.Expr, total: pl.Expr, name: str = "share") -> list[pl.Expr]:
    """count / total, and Wilson's (1927) interval as NAME_low and NAME_high."""
    count, total = count.cast(pl.Float64), total.cast(pl.Float64)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * (count * (1 - count / total) + _Z**2 / 4).sqrt() / (total + _Z**2)
    return [bound.clip(0, 1) for bound in _around(count / total, centre, margin, name)]


def mean_difference(part: list[pl.Expr], whole: list[pl.Expr], name: str) -> list[pl.Expr]:
    """The part's mean less that of the rest, with Welch's (1947) interval. Null if either is thin.

    part, whole: the count, sum and sum of squares.
    """
    rest = [of_whole - of_part for of_whole, of_part in zip(whole, part, strict=True)]
    (n1, mean1, noise1), (n2, mean2, noise2) = _describe(*part), _describe(*rest)
    freedom = (noise1 + noise2) ** 2 / (noise1**2 / (n1 - 1) + noise2**2 / (n2 - 1))
    margin = (_student(freedom) * (noise1 + noise2).sqrt()).fill_nan(0)  # no variance: 0 / 0
    difference = pl.when(n1 >= MIN_RATED, n2 >= MIN_RATED).then(mean1 - mean2)
    return _around(difference, difference, margin, name)


def keep_higher(pairs: pl.DataFrame, high: str, low: str, n_tests: int) -> pl.DataFrame:
    """The rows where HIGH / HIGH_total exceeds LOW / LOW_total by much, and beyond chance.

    Adds `p`, from Fisher's exact test. Bonferroni's bound allows for the n_tests that were open.
    """
    counts = [high, f"{high}_total", low, f"{low}_total"]
    a, n_a, b, n_b = (pl.col(name).cast(pl.Float64) for name in counts)
    likely = pairs.filter(a >= MIN_MENTIONS, a / n_a >= MIN_RATIO * b / n_b)
    p = _fisher(*likely.select(counts).cast(pl.Int64).to_numpy().T)
    return likely.with_columns(p=p).filter(pl.col("p") * n_tests <= FALSE_ALARMS)


def _fisher(a: np.ndarray, n_a: np.ndarray, b: np.ndarray, n_b: np.ndarray) -> np.ndarray:
    """The chance that a or more of the a + b cases fall among the n_a, if all are alike."""
    log_factorial = np.log(np.arange((n_a + n_b).max(initial=0) + 1).clip(1)).cumsum()

    def log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    term = tail = np.exp(log_choose(n_a, a) + log_choose(n_b, b) - log_choose(n_a + n_b, a + b))
    for i in range(_TAIL_TERMS):
        # From the hypergeometric P(a + i) to P(a + i + 1).
        term = term * (n_a - a - i) * (b - i) / (a + i + 1) / (n_b - b + i + 1)
        tail = tail + term
    return tail


def _describe(n: pl.Expr, total: pl.Expr, squares: pl.Expr) -> tuple[pl.Expr, pl.Expr, pl.Expr]:
    """The count, the mean and the mean's variance."""
    n = n.cast(pl.Float64)
    return n, total / n, (squares - total**2 / n).clip(0) / (n - 1) / n


def _student(freedom: pl.Expr) -> pl.Expr:
    """Student's quantile by its series in 1 / freedom: within 0.004 from 9 degrees on."""
    return _Z + (_Z**3 + _Z) / 4 / freedom + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96 / freedom**2


def _around(value: pl.Expr, centre: pl.Expr, margin: pl.Expr, name: str) -> list[pl.Expr]:
    low, high = centre - margin, centre + margin
    return [value.alias(name), low.alias(f"{name}_low"), high.alias(f"{name}_high")]
