"""What is known about a text's sentences, as plain rows with character offsets.

Gold labels and predictions share this form, so any tagged Doc can be scored or trained on.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from .annotation import NEGATIVE, NEUTRAL, POSITIVE

NAMED, AUTHOR, EARLIER = "named", "author", "earlier"  # where a sentence's holder is
NO_OPINION = "none"  # the fourth class of polarity
POLARITIES = (NO_OPINION, POSITIVE, NEGATIVE, NEUTRAL)
DEGREES = ("low", "medium", "high")

Offsets = tuple[int, int]


class Labels(NamedTuple):
    """One judgement of a sentence. None marks what was not judged; no spans at all is ()."""

    opinionated: bool | None = None
    polarity: str | None = None
    holders: Sequence[Offsets] | None = None
    targets: Sequence[Offsets] | None = None
    holder_source: str | None = None
    topics: Sequence[str] | None = None
    # The holder model's own guess at `opinionated`. It counts only where nothing else has judged.
    voiced: bool | None = None

    def reconciled(self) -> "Labels":
        """With the contradictions between subtasks resolved (Meng and Wang, sections 3 and 5)."""
        opinionated, polarity, holders, targets, source, topics, voiced = self
        if opinionated is None:
            opinionated = voiced if polarity is None else polarity != NO_OPINION
        if opinionated is False:
            polarity, source = polarity and NO_OPINION, None
            holders, targets = holders and (), targets and ()
        elif polarity == NO_OPINION:
            polarity = NEUTRAL
        if holders:
            source = NAMED
        elif opinionated is None:
            source = None
        elif opinionated and holders is not None and source != EARLIER:
            source = AUTHOR
        return Labels(opinionated, polarity, holders, targets, source, topics)


class Sentence(NamedTuple):
    """`passes` are independent judgements: a corpus may have several, and predictions have one."""

    start: int
    end: int
    passes: Sequence[Labels] = (Labels(),)

    @property
    def labels(self) -> Labels:
        """What most passes say. Where they tie, the earliest of them decides."""
        passes = [labels.reconciled() for labels in self.passes]
        if len(passes) == 1:
            return passes[0]
        opinionated = _commonest([labels.opinionated for labels in passes])
        agreeing = [labels for labels in passes if labels.opinionated == opinionated]
        _, polarities, holders, targets, sources, *_ = zip(*agreeing, strict=True)
        topics = _commonest([labels.topics for labels in passes])
        holder, target = (_agreed_spans(marked, len(passes)) for marked in (holders, targets))
        polarity, source = _commonest(polarities), _commonest(sources)
        return Labels(opinionated, polarity, holder, target, source, topics).reconciled()


def subjectivity(opinionated: Sequence[bool]) -> str:
    """A document's degree: high with over 60% of opinionated sentences, low with under 30%."""
    share = sum(opinionated) / max(len(opinionated), 1)
    return DEGREES[(share >= 0.3) + (share > 0.6)]


def align(bounds: Sequence[Sequence[Any]], sentences: Sequence[Sentence]) -> list[Sentence | None]:
    """For each (start, end, ...), the sentence that overlaps it most, if any does."""

    def closest(start: int, end: int) -> Sentence | None:
        first = bisect_right(sentences, start, key=itemgetter(1))
        touching = sentences[first : bisect_left(sentences, end, key=itemgetter(0))]
        return max(touching, key=lambda s: min(s.end, end) - max(s.start, start), default=None)

    return [closest(row[0], row[1]) for row in bounds]


def overlaps(one: Offsets, other: Offsets) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _agreed_spans(marked: Sequence[Any], n_passes: int) -> tuple[Offsets, ...] | None:
    """The spans that at least half of the passes touch, each as the earliest pass has it."""
    if all(spans is None for spans in marked):
        return None
    agreed: list[Offsets] = []
    for span in (span for spans in marked for span in spans or ()):
        votes = sum(any(overlaps(span, other) for other in spans or ()) for spans in marked)
        if 2 * votes >= n_passes and not any(overlaps(span, other) for other in agreed):
            agreed.append(span)
    return tuple(sorted(agreed))


def _commonest(values: Sequence[Any]) -> Any:
    votes = Counter(value for value in values if value is not None)
    return votes.most_common(1)[0][0] if votes else None
