"""Folds that keep each review whole, and the roles of the parts in one fold."""

import random
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ..corpora.gold import Record
from ..errors import OpinionError

FEWEST_FOLDS = 4  # one part to test, one to self-tag and two to learn from


class Fold(NamedTuple):
    """All that training may see of a fold. Only `labelled` has labels."""

    labelled: list[Record]
    unlabelled: list[str]
    held_out: list[str]


def group_by_review(records: Sequence[Record]) -> list[list[Record]]:
    """A record that names no review counts as a review of its own."""
    reviews: dict[Hashable, list[Record]] = {}
    for number, record in enumerate(records):
        source = record.source
        key = (str(source.get("domain")), str(source["review"])) if "review" in source else number
        reviews.setdefault(key, []).append(record)
    return list(reviews.values())


def divide(records: Sequence[Record], n_parts: int, seed: int) -> list[list[Record]]:
    """Parts of about the same number of sentences."""
    reviews = group_by_review(records)
    if n_parts < FEWEST_FOLDS:
        raise OpinionError(f"Use at least {FEWEST_FOLDS} folds, not {n_parts}.")
    if len(reviews) < n_parts:
        raise OpinionError(f"{n_parts} folds need as many reviews. The corpus has {len(reviews)}.")
    random.Random(seed).shuffle(reviews)
    # Very long reviews go first, while the others can still even out the parts.
    reviews.sort(key=lambda review: len(review) < len(records) / n_parts / 4)
    parts: list[list[Record]] = [[] for _ in range(n_parts)]
    for review in reviews:
        min(parts, key=len).extend(review)
    return parts


def make_fold(parts: Sequence[list[Record]], number: int, *, hide_labels: bool) -> Fold:
    """Hold out one part. With `hide_labels`, a third of the others lose their labels."""
    others = [*parts[number + 1 :], *parts[:number]]
    n_hidden = len(others) // 3 if hide_labels else 0
    return Fold(
        [record for part in others[n_hidden:] for record in part],
        [record.text for part in others[:n_hidden] for record in part],
        [record.text for record in parts[number]],
    )
