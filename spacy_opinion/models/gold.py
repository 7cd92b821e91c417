"""Gold annotations, moved from character offsets onto a batch's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.annotation import NOTHING, Annotation
from .scheme import Label, Scheme, Spans
from .words import Words

_DOC_STRIDE = 1 << 40  # puts every Doc's offsets on one line


class Gold(NamedTuple):
    words: Words  # no sentence ends inside a span
    spans: Spans
    path: Array  # [N] tags
    links: Array  # [links, 2] span numbers of a verdict and its aspect
    n_dropped: int  # spans that share a token with an earlier span


def locate(words: Words, docs: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The first and last (exclusive) words that each character span touches."""
    origins = (np.arange(len(words.docs)) * _DOC_STRIDE).repeat(np.diff(words.doc_bounds))
    firsts = np.searchsorted(origins + words.ends, docs * _DOC_STRIDE + starts, "right")
    return firsts, np.searchsorted(origins + words.starts, docs * _DOC_STRIDE + ends, "left")


def align(words: Words, annotations: Sequence[Annotation], scheme: Scheme) -> Gold:
    """Spans that end inside a token grow to its bounds."""
    numbers = {label: number for number, label in enumerate(scheme.labels)}
    rows: list[tuple[int, int, int, int]] = []
    pairs = []
    for doc, annotation in enumerate(annotations):
        first_aspect, first_verdict = len(rows), len(rows) + len(annotation.aspects)
        for verdict, aspect, _ in annotation.links:
            if aspect != NOTHING:
                pairs.append((first_verdict + verdict, first_aspect + aspect))
        for entity in annotation.entities():
            label = Label.of(entity)
            if label not in numbers:
                raise OpinionError(
                    f"The label {label.name!r} is new to this model. To learn new labels, train "
                    "a new component, and initialize it with examples of all of them."
                )
            rows.append((doc, entity.start, entity.end, numbers[label]))
    docs, starts, ends, labels = np.array(rows, np.int64).reshape(-1, 4).T
    firsts, lasts = locate(words, docs, starts, ends)

    order = np.lexsort((starts, docs))
    taken = np.maximum.accumulate(np.append(0, lasts[order]))[:-1]
    kept = order[(firsts[order] >= taken) & (firsts[order] < lasts[order])]
    spans = Spans(firsts[kept], lasts[kept], labels[kept])
    span_of = np.full(len(rows), NOTHING)
    span_of[kept] = np.arange(len(kept))
    links = span_of[np.array(pairs, np.int64).reshape(-1, 2)]
    return Gold(
        words.keeping_whole(spans.firsts, spans.lasts),
        spans,
        scheme.encode(spans, len(words)),
        links[(links != NOTHING).all(axis=1)],
        len(rows) - len(kept),
    )
