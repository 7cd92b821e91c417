"""Negation applied to finished annotations, starting again from their prior polarities."""

from collections.abc import Sequence

import numpy as np

from ..records.annotation import Annotation, Negation
from .gold import locate
from .negation import Negator
from .scheme import Label
from .words import Words


def renegate(words: Words, annotations: Sequence[Annotation], negator: Negator) -> list[Annotation]:
    rows = [
        (doc, entity.start, entity.end, Label.of(entity).role, number - len(annotation.aspects))
        for doc, annotation in enumerate(annotations)
        for number, entity in enumerate(annotation.entities())
    ]
    docs, starts, ends, roles, numbers = np.array(sorted(rows), np.int64).reshape(-1, 5).T.copy()
    firsts, lasts = locate(words, docs, starts, ends)
    flipped, cues = negator(words, firsts.clip(max=len(words) - 1), lasts, roles)

    reversed_at = set(zip(docs[flipped].tolist(), starts[flipped].tolist(), strict=True))
    negations: list[list[Negation]] = [[] for _ in annotations]
    for span, first, last in cues.tolist():
        cue = Negation(int(words.starts[first]), int(words.ends[last - 1]), int(numbers[span]))
        negations[docs[span]].append(cue)
    return [
        old._replace(
            verdicts=[v._replace(negated=(doc, v.start) in reversed_at) for v in old.verdicts],
            intensifiers=[
                i._replace(swapped=(doc, i.start) in reversed_at) for i in old.intensifiers
            ],
            negations=negations[doc],
        )
        for doc, old in enumerate(annotations)
    ]
