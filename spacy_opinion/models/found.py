"""What a tagger found in a batch, and its conversion to the rows kept on each Doc."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..records.annotation import NOTHING
from ..records.store import Tables
from .candidates import count_joints
from .linker import Links
from .negation import Negator
from .scheme import ASPECT, INTENSIFIER, VERDICT, Scheme, Spans
from .words import Words

_INTENSIFIER_REACH = 6  # words
_JOINT_COST = 4  # words that a comma or a conjunction counts for


class Found(NamedTuple):
    scheme: Scheme
    spans: Spans
    links: Links  # their probabilities are the records' confidences

    def above(self, min_confidence: float) -> "Found":
        """Without the less confident links. Their verdicts stay, to hold on to their negators."""
        kept = _as_shown(self.links.probabilities) >= min_confidence
        return self._replace(links=Links(*(column[kept] for column in self.links)))


def to_tables(words: Words, found: Found, negator: Negator) -> Iterator[Tables]:
    """One Annotation for each Doc, with bare tuples for rows."""
    scheme, spans, links = found
    firsts, lasts, labels = spans
    roles = scheme.roles[labels]
    starts, ends, names = words.starts[firsts], words.ends[lasts - 1], scheme.names[labels]
    docs = words.doc_bounds.searchsorted(firsts, "right") - 1
    doc_numbers = np.arange(len(words.doc_bounds))
    aspects, verdicts, intensifiers = (
        (roles == role).nonzero()[0] for role in (ASPECT, VERDICT, INTENSIFIER)
    )
    row_of = np.full(len(roles) + 1, NOTHING)  # each span's row in its Doc; NOTHING maps to itself
    for chosen in (aspects, verdicts):
        row_of[chosen] = np.arange(len(chosen)) - docs[chosen].searchsorted(docs[chosen])
    flipped, cues = negator(words, firsts, lasts, roles)

    def table(owners: Array, *columns: Array) -> list[list[tuple]]:
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        bounds = docs[owners].searchsorted(doc_numbers).tolist()
        return [rows[first:last] for first, last in pairwise(bounds)]

    def placed(chosen: Array, *columns: Array) -> list[list[tuple]]:
        return table(chosen, starts[chosen], ends[chosen], names[chosen], *columns)

    scaled = _scaled_verdicts(words, spans, verdicts, intensifiers)
    confidences = _as_shown(links.probabilities)
    return zip(
        placed(aspects),
        placed(verdicts, scheme.explicit[labels[verdicts]], flipped[verdicts]),
        table(links.verdicts, row_of[links.verdicts], row_of[links.aspects], confidences),
        placed(intensifiers, row_of[scaled], flipped[intensifiers]),
        table(cues[:, 0], words.starts[cues[:, 1]], words.ends[cues[:, 2] - 1], row_of[cues[:, 0]]),
        strict=True,
    )


def _as_shown(probabilities: Array) -> Array:
    return probabilities.astype(np.float64).round(4)


def _scaled_verdicts(words: Words, spans: Spans, verdicts: Array, intensifiers: Array) -> Array:
    """The nearest verdict in each intensifier's sentence, the later one in a tie, or NOTHING."""
    if not len(verdicts) or not len(intensifiers):
        return np.full(len(intensifiers), NOTHING)
    following = verdicts.searchsorted(intensifiers)
    near = verdicts.take([following, following - 1], mode="clip")  # [2, intensifiers]
    firsts, lasts, _ = spans
    left, right = lasts[np.minimum(near, intensifiers)], firsts[np.maximum(near, intensifiers)]
    joints = np.append(0, count_joints(words))  # "I like it very much, but hate the strap"
    gaps = right - left + _JOINT_COST * (joints[right] - joints[left])
    elsewhere = words.sentence_of[firsts[near]] != words.sentence_of[firsts[intensifiers]]
    gaps[elsewhere] = _INTENSIFIER_REACH + 1
    nearest = np.where(gaps[0] <= gaps[1], near[0], near[1])
    return np.where(gaps.min(axis=0) <= _INTENSIFIER_REACH, nearest, NOTHING)
