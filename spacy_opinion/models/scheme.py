"""The tags of Qi and Chen (section III.C), for whatever labels a corpus uses.

With K labels the tags are: background; K single words; K phrase beginnings; then a middle and an
end for each label. In this order the tags that may follow any tag are adjacent.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..records.annotation import NEGATED, SWAPPED, Annotation, Aspect, Intensifier, Partial, Verdict

ASPECT, VERDICT, INTENSIFIER = range(3)  # roles
BACKGROUND = 0


class Label(NamedTuple):
    role: int
    name: str  # an aspect's type, a verdict's prior polarity or an intensifier's effect
    explicit: bool = True

    @classmethod
    def of(cls, entity: Aspect | Verdict | Intensifier) -> "Label":
        if isinstance(entity, Verdict):
            return cls(VERDICT, entity.prior, entity.explicit)
        return cls(ASPECT if isinstance(entity, Aspect) else INTENSIFIER, entity.label)


class Spans(NamedTuple):
    """Labelled runs of words in a batch, sorted and disjoint."""

    firsts: Array
    lasts: Array  # exclusive
    labels: Array  # numbers in the scheme


class Scheme:
    def __init__(self, labels: Iterable[Iterable]) -> None:
        self.labels = [Label(*label) for label in labels]
        for role, name, _ in self.labels:
            if not {ASPECT: isinstance(name, str), VERDICT: name in NEGATED}.get(
                role, role == INTENSIFIER and name in SWAPPED
            ):
                raise ValueError(f"{name!r} is not a valid label")
        self.roles = np.array([label.role for label in self.labels], np.int64)
        self.names = np.array([label.name for label in self.labels], object)
        self.explicit = np.array([label.explicit for label in self.labels], bool)
        k = len(self.labels)
        self.n_tags = 1 + 4 * k
        self._single, self._begin = 1 + np.arange(k), 1 + k + np.arange(k)
        self._middle = 1 + 2 * k + 2 * np.arange(k)
        self._end = self._middle + 1
        self.label_of = np.concatenate([[-1], np.arange(k), np.arange(k), np.arange(k).repeat(2)])
        tags = np.arange(self.n_tags)
        self._opens = np.isin(tags, [self._single, self._begin])
        self._closes = np.isin(tags, [self._single, self._end])

    @classmethod
    def from_annotations(cls, annotations: Sequence[Annotation]) -> "Scheme":
        """Partial labels have a say only where there are no others."""
        complete = [a for a in annotations if not isinstance(a, Partial)] or annotations
        return cls(sorted({Label.of(e) for a in complete for e in a.entities()}))

    def constraints(self) -> tuple[Array, Array, Array]:
        """What makes a tag sequence well formed: (follows, can_start, can_end)."""
        can_start, can_end = self._opens.copy(), self._closes.copy()
        can_start[BACKGROUND] = can_end[BACKGROUND] = True
        same_label = self.label_of[:, None] == self.label_of
        goes_on = same_label & np.outer(~can_end, ~can_start)
        return np.outer(can_end, can_start) | goes_on, can_start, can_end

    def same_place(self, path: Array) -> Array:
        """[N, tags] the tags that have the same place in a span as those on the path."""
        places = 4 * (self.label_of < 0) + 2 * self._opens + self._closes
        return places[path, None] == places

    def encode(self, spans: Spans, n_words: int) -> Array:
        firsts, lasts, labels = spans
        middles = np.zeros(n_words + 1, np.int64)
        middles[firsts] += self._middle[labels]
        middles[lasts] -= self._middle[labels]
        path = middles.cumsum()[:-1]
        path[lasts - 1] = self._end[labels]
        path[firsts] = np.where(lasts - firsts == 1, self._single[labels], self._begin[labels])
        return path

    def decode(self, path: Array) -> Spans:
        firsts = self._opens[path].nonzero()[0]
        return Spans(firsts, self._closes[path].nonzero()[0] + 1, self.label_of[path[firsts]])
