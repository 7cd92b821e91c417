"""Every metric, once."""

from .spans import KINDS, Counts, count_matches, make_scorer, score_examples

__all__ = ["KINDS", "Counts", "count_matches", "make_scorer", "score_examples"]
