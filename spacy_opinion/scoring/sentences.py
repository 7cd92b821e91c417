"""The scores of the sentence-level subtasks, over the gold sentences that have the label.

Lenient gold is what most labelling passes say. Strict scores leave out the sentences on which the
passes disagree. A gold sentence is compared with the predicted one that overlaps it most.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any

from spacy import registry
from spacy.training import Example

from ..records import sentence_store
from ..records.sentence_labels import Labels, Offsets, Sentence, align, overlaps, subjectivity
from .spans import Counts

Pair = tuple[Labels, Sentence]  # predicted, gold
Scores = dict[str, Any]


def score_sentences(examples: Iterable[Example], *, fields: Sequence[str], **_: Any) -> Scores:
    """`fields` are those of Labels to score. A score is None where no gold sentence has one."""
    docs = [_pair_up(example) for example in examples]
    scores = _score_degrees(docs) if "opinionated" in fields else {}
    for field in fields:
        lenient = [(a, b) for doc in docs for a, b in doc if getattr(b.labels, field) is not None]
        strict = [(a, b) for a, b in lenient if _is_unanimous(b, field)]
        prefix = field.removesuffix("s")
        for name, pairs in ((prefix, lenient), (f"{prefix}_strict", strict)):
            values = [(getattr(a, field), getattr(b.labels, field)) for a, b in pairs]
            found = _SCORERS[field](values)
            scores |= {f"{name}_{key}": value if pairs else None for key, value in found.items()}
    return scores


def _pair_up(example: Example) -> list[Pair]:
    gold, predicted = sentence_store.read(example.reference), sentence_store.read(example.predicted)
    labels = [sentence.labels for sentence in predicted]
    holders = [span for each in labels for span in each.holders or ()]
    targets = [span for each in labels for span in each.targets or ()]
    return [
        (
            (match.labels if match else Labels())._replace(
                holders=_starting_in(sentence, holders), targets=_starting_in(sentence, targets)
            ),
            sentence,
        )
        for sentence, match in zip(gold, align(gold, predicted), strict=True)
    ]


def _starting_in(sentence: Sentence, spans: Sequence[Offsets]) -> Sequence[Offsets]:
    first, last = (bisect_left(spans, at, key=itemgetter(0)) for at in sentence[:2])
    return spans[first:last]


def _is_unanimous(sentence: Sentence, field: str) -> bool:
    first, *others = (getattr(labels.reconciled(), field) for labels in sentence.passes)
    if field in ("holders", "targets"):
        first, others = first or (), [other or () for other in others]
        return all(len(first) == len(other) == _count_overlaps(first, other) for other in others)
    return all(other == first for other in others)


def _count_classes(values: Sequence[tuple[Any, Any]]) -> dict[Any, Counts]:
    counts: dict[Any, Counts] = defaultdict(Counts)
    for predicted, gold in values:
        counts[predicted].predicted += 1
        counts[gold].gold += 1
        counts[gold].right += predicted == gold
    return counts


def _macro_f(counts: dict[Any, Counts]) -> float:
    """Over the classes that the gold has."""
    return fmean([each.scores()["f"] for each in counts.values() if each.gold] or [0.0])


def _score_opinionated(values: Sequence[tuple[bool, bool]]) -> Scores:
    counts = _count_classes(values)
    return {**counts[True].scores(), "macro_f": _macro_f(counts)}


def _score_spans(values: Sequence[tuple[Sequence[Offsets], Sequence[Offsets]]]) -> Scores:
    sizes = sum(len(found) for found, _ in values), sum(len(gold) for _, gold in values)
    by_overlap = Counts(sum(_count_overlaps(found, gold) for found, gold in values), *sizes)
    exact = Counts(sum(len({*found} & {*gold}) for found, gold in values), *sizes)
    return {**by_overlap.scores(), "exact_f": exact.scores()["f"]}


def _count_overlaps(found: Sequence[Offsets], gold: Sequence[Offsets]) -> int:
    """Each span is matched at most once, so neither one long guess nor many short ones pay."""
    unmatched = sorted(gold)
    for span in sorted(found):
        if match := next((other for other in unmatched if overlaps(span, other)), None):
            unmatched.remove(match)
    return len(gold) - len(unmatched)


def _score_degrees(docs: Sequence[Sequence[Pair]]) -> Scores:
    are_right = []
    for doc in docs:
        pairs = [(bool(a.opinionated), b.labels.opinionated) for a, b in doc]
        if judged := [pair for pair in pairs if pair[1] is not None]:
            predicted, gold = zip(*judged, strict=True)
            are_right.append(subjectivity(predicted) == subjectivity(gold))
    return {"subjectivity_acc": fmean(are_right) if are_right else None}


_SCORERS: dict[str, Callable[[Any], Scores]] = {
    "opinionated": _score_opinionated,
    "polarity": lambda values: {"macro_f": _macro_f(_count_classes(values))},
    "holders": _score_spans,
    "targets": _score_spans,
}
FIELDS = tuple(_SCORERS)


@registry.scorers("spacy_opinion.SentenceScorer.v1")
def make_sentence_scorer() -> Callable[..., Scores]:
    return score_sentences
