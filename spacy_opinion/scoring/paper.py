"""The measures of Qi and Chen's Tables III to V, each by tag and by exact span.

By tag, the item is a word with its whole tag: type, place in the phrase and, for an opinion,
polarity after negation and explicitness. By span, it is the whole entity, as in `span_items`.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from statistics import fmean

from spacy.tokens import Doc

from ..lang.normalize import normalize
from ..records import store
from ..records.annotation import Annotation, Aspect, Intensifier, Verdict
from .spans import Counts, count_matches, span_items

SCORINGS = ("tag", "span")
INFREQUENT_SHARE = 0.01

Entity = Aspect | Verdict | Intensifier
Units = Callable[[Entity], Iterable[Hashable]]  # the parts of an entity that are right or wrong
Scores = dict[str, dict[str, float]]  # kind -> measure -> value


class GoldText:
    """A labelled Doc's words, which predictions for the same text are scored on."""

    def __init__(self, doc: Doc) -> None:
        self.annotation = store.read(doc)
        self._words = [token for token in doc if not token.is_space]
        self._starts = [word.idx for word in self._words]
        self._ends = [word.idx + len(word) for word in self._words]

    def words_of(self, entity: Entity) -> range:
        return range(bisect_right(self._ends, entity.start), bisect_left(self._starts, entity.end))

    @cached_property
    def aspect_names(self) -> list[str]:
        """Spelling variants and plurals of an aspect share one name."""
        return [
            " ".join(normalize(self._words[n].text) for n in self.words_of(aspect))
            for aspect in self.annotation.aspects
        ]


def find_infrequent(corpus: Iterable[GoldText]) -> set[str]:
    """The names with at most 1% of the corpus's aspect mentions."""
    mentions = Counter(name for gold in corpus for name in gold.aspect_names)
    most = INFREQUENT_SHARE * mentions.total()
    return {name for name, count in mentions.items() if count <= most}


def score_fold(
    predictions: Sequence[Annotation], golds: Sequence[GoldText], scoring: str, infrequent: set[str]
) -> Scores:
    """P, R and F for each kind that the gold has, and the two ratios under "infrequent"."""
    counts: dict[str, Counts] = defaultdict(Counts)
    by_name: dict[str, Counts] = defaultdict(Counts)
    for predicted, gold in zip(predictions, golds, strict=True):
        units = partial(_tagged_words, gold) if scoring == "tag" else _whole_span
        items = partial(_items, gold, units, scoring)
        for kind, more in count_matches([(predicted, gold.annotation)], items).items():
            counts[kind].right += more.right
            counts[kind].predicted += more.predicted
            counts[kind].gold += more.gold
        found = {unit for aspect in predicted.aspects for unit in units(aspect)}
        for aspect, name in zip(gold.annotation.aspects, gold.aspect_names, strict=True):
            if name in infrequent:
                for unit in units(aspect):
                    by_name[name].right += unit in found
                    by_name[name].gold += 1
    scores = {kind: count.scores() for kind, count in counts.items() if count.gold}
    if recalls := [count.scores()["r"] for count in by_name.values()]:
        scores["infrequent"] = {"hit": fmean(r > 0 for r in recalls), "average": fmean(recalls)}
    return scores


def _items(
    gold: GoldText, units: Units, scoring: str, annotation: Annotation
) -> Iterator[tuple[str, Hashable]]:
    for entity in annotation.entities():
        if len(gold.words_of(entity)) > 1:
            yield from (("phrase", unit) for unit in units(entity))
    if scoring == "span":
        yield from span_items(annotation)
        return
    for aspect in annotation.aspects:
        yield from ((aspect.label, unit) for unit in units(aspect))
        yield from (("aspect", unit) for unit in units(aspect._replace(label="")))
    for verdict in annotation.verdicts:
        yield from (("opinion", unit) for unit in units(verdict))
    for intensifier in annotation.intensifiers:
        yield from (("intensifier", unit) for unit in units(intensifier))


def _tagged_words(gold: GoldText, entity: Entity) -> Iterator[Hashable]:
    words = gold.words_of(entity)
    tag = (entity.polarity, entity.explicit) if isinstance(entity, Verdict) else entity.label
    for word in words:
        yield word, word == words[0], word == words[-1], tag


def _whole_span(entity: Entity) -> Iterator[Hashable]:
    yield entity.start, entity.end, entity.polarity if isinstance(entity, Verdict) else entity.label
