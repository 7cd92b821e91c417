"""Gold annotations, moved from character offsets onto a batch's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.annotation import NOTHING, UNTYPED, Annotation, Partial
from .scheme import ASPECT, BACKGROUND, VERDICT, Label, Scheme, Spans
from .words import Words

_DOC_STRIDE = 1 << 40  # puts every Doc's offsets on one line
_LONGEST_VERDICT = 5  # words, under our conventions; a longer one says only where to look


class Gold(NamedTuple):
    words: Words  # no sentence ends inside a span
    spans: Spans
    path: Array  # [N] tags
    links: Array  # [links, 2] span numbers of a verdict and its aspect
    n_dropped: int  # spans that share a token with an earlier span
    allowed: Array | None  # [N, tags] where the labels leave a choice; `path` is then one of many

    def require_complete(self) -> None:
        if self.allowed is not None:
            raise OpinionError(
                "This corpus mixes complete and partial labels, and only a CRF with an encoder "
                "can learn from such a mix."
            )


def locate(words: Words, docs: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The first and last (exclusive) words that each character span touches."""
    origins = (np.arange(len(words.docs)) * _DOC_STRIDE).repeat(np.diff(words.doc_bounds))
    firsts = np.searchsorted(origins + words.ends, docs * _DOC_STRIDE + starts, "right")
    return firsts, np.searchsorted(origins + words.starts, docs * _DOC_STRIDE + ends, "left")


def align(words: Words, annotations: Sequence[Annotation], scheme: Scheme) -> Gold:
    """Spans that end inside a token grow to its bounds."""
    numbers = {label: number for number, label in enumerate(scheme.labels)}
    has_types = Label(ASPECT, UNTYPED) not in numbers and ASPECT in scheme.roles
    if has_types:
        numbers[Label(ASPECT, UNTYPED)] = int(np.argmax(scheme.roles == ASPECT))
    rows: list[tuple[int, int, int, int, bool]] = []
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
            rows.append((doc, entity.start, entity.end, numbers[label], label.name == UNTYPED))
    docs, starts, ends, labels, untyped = np.array(rows, np.int64).reshape(-1, 5).T
    firsts, lasts = locate(words, docs, starts, ends)

    order = np.lexsort((starts, docs))
    taken = np.maximum.accumulate(np.append(0, lasts[order]))[:-1]
    kept = order[(firsts[order] >= taken) & (firsts[order] < lasts[order])]
    spans = Spans(firsts[kept], lasts[kept], labels[kept])
    span_of = np.full(len(rows), NOTHING)
    span_of[kept] = np.arange(len(kept))
    links = span_of[np.array(pairs, np.int64).reshape(-1, 2)]
    gold = Gold(
        words.keeping_whole(spans.firsts, spans.lasts),
        spans,
        scheme.encode(spans, len(words)),
        links[(links != NOTHING).all(axis=1)],
        len(rows) - len(kept),
        None,
    )
    is_partial = np.array([isinstance(annotation, Partial) for annotation in annotations])
    if has_types and (untyped.any() or is_partial.any()):
        return gold._replace(allowed=_allow(gold, scheme, untyped[kept] > 0, is_partial))
    return gold


def _allow(gold: Gold, scheme: Scheme, is_untyped: Array, is_partial: Array) -> Array:
    """[N, tags] every tag that the labels do not rule out, given flags for spans and for Docs."""
    words, (firsts, lasts, labels), path = gold[:3]
    roles, names = (np.array([*of, None])[scheme.label_of] for of in (scheme.roles, scheme.names))
    is_aspect, is_verdict = roles == ASPECT, roles == VERDICT  # [tags]
    in_partial = is_partial.repeat(np.diff(words.doc_bounds))

    def inside(chosen: Array) -> Array:
        steps = np.zeros(len(words) + 1, np.int64)
        steps[firsts[chosen]] += 1
        steps[lasts[chosen]] -= 1
        return steps.cumsum()[:-1] > 0

    allowed = path[:, None] == np.arange(scheme.n_tags)
    same_place = scheme.same_place(path)
    allowed |= same_place & is_aspect & inside(is_untyped)[:, None]
    allowed |= same_place & (names[path, None] == names) & in_partial[:, None]  # explicit or not
    allowed |= (in_partial & (path == BACKGROUND))[:, None] & ~is_verdict

    unexplained = scheme.roles[labels] == ASPECT
    unexplained[gold.links[:, 1]] = False
    lacks_verdict = np.isin(words.sentence_of, words.sentence_of[firsts[unexplained]])
    too_long = (scheme.roles[labels] == VERDICT) & (lasts - firsts > _LONGEST_VERDICT)
    allowed[in_partial & (inside(too_long) | lacks_verdict & (path == BACKGROUND))] = True
    return allowed
