"""Precision, recall and F over exact character spans, which no tokenizer can flatter."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy import registry
from spacy.training import Example

from ..records import store
from ..records.annotation import NOTHING, Annotation

KINDS = ("triplet", "aspect", "opinion", "intensifier")

Triplet = tuple[tuple[int, int] | None, tuple[int, int] | None, str]
Items = Callable[[Annotation], Iterable[tuple[str, Hashable]]]


@dataclass
class Counts:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def scores(self) -> dict[str, float]:
        return {
            "p": self.right / max(self.predicted, 1),
            "r": self.right / max(self.gold, 1),
            "f": 2 * self.right / max(self.predicted + self.gold, 1),
        }


def span_items(annotation: Annotation) -> Iterator[tuple[str, Hashable]]:
    """(kind, item) for all that is scored. Aspects also count under their label."""
    for start, end, label in annotation.aspects:
        yield "aspect", (start, end)
        yield label, (start, end)
    for verdict in (annotation.verdicts[link.verdict] for link in annotation.links):
        yield "opinion", (verdict.start, verdict.end, verdict.polarity)
    for intensifier in annotation.intensifiers:
        yield "intensifier", (intensifier.start, intensifier.end)
    for triplet in triplets(annotation):
        yield "triplet", triplet


def triplets(annotation: Annotation) -> Iterator[Triplet]:
    """(aspect or None, opinion, polarity) for each link."""
    for link in annotation.links:
        verdict = annotation.verdicts[link.verdict]
        aspect = None if link.aspect == NOTHING else annotation.aspects[link.aspect][:2]
        yield aspect, verdict[:2], verdict.polarity


def count_matches(
    pairs: Iterable[tuple[Annotation, Annotation]], items: Items = span_items
) -> dict[str, Counts]:
    """Counts for each kind of item, over (predicted, gold) pairs."""
    counts: dict[str, Counts] = defaultdict(Counts)
    for predicted, gold in pairs:
        found, wanted = set(items(predicted)), set(items(gold))
        for item in found:
            counts[item[0]].predicted += 1
            counts[item[0]].right += item in wanted
        for kind, _ in wanted:
            counts[kind].gold += 1
    return counts


def count_triplets(
    pairs: Iterable[tuple[Iterable[Triplet], Iterable[Triplet]]], by_overlap: bool = False
) -> Counts:
    """For (predicted, gold) triplets that need not fit an Annotation. Each matches once at most."""

    def meet(a: tuple[int, int] | None, b: tuple[int, int] | None) -> bool:
        return a[0] < b[1] and b[0] < a[1] if by_overlap and a and b else a == b

    counts = Counts()
    for predicted, gold in pairs:
        found, waiting = dict.fromkeys(predicted), list(dict.fromkeys(gold))
        counts.predicted += len(found)
        counts.gold += len(waiting)
        for aspect, opinion, polarity in found:
            for other in waiting:
                if meet(aspect, other[0]) and meet(opinion, other[1]) and polarity == other[2]:
                    waiting.remove(other)
                    counts.right += 1
                    break
    return counts


def scores_by_type(counts: dict[str, Counts]) -> dict[str, dict[str, float]]:
    return {kind: counts.get(kind, Counts()).scores() for kind in (*KINDS, *sorted(counts))}


def score_examples(
    examples: Iterable[Example], *, key: str = store.DEFAULT_KEY, **_: Any
) -> dict[str, Any]:
    counts = count_matches(
        (store.read_as_spans(e.predicted, key), store.read(e.reference)) for e in examples
    )
    by_type = scores_by_type(counts)
    scores = {f"{kind}_{name}": by_type[kind][name] for kind in KINDS for name in "prf"}
    return {**scores, "opinions_per_type": by_type}


@registry.scorers("spacy_opinion.Scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples
