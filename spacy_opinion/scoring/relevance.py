"""How well sentences are told to be on or off their document's topic."""

from collections import Counter
from collections.abc import Container, Iterable

from spacy.training import Example
from spacy.util import logger

from ..records import sentence_store
from ..records.sentence_labels import align
from ..records.source import judged_topic
from .spans import Counts

Outcomes = Counter[tuple[bool, bool]]  # of (predicted, gold)


def score_relevance(examples: Iterable[Example], topics: Container[str]) -> dict[str, float | None]:
    """Lenient gold is what most passes say; strict scores only the sentences on which all agree.

    P, R and F are those of the relevant class. Macro F is the mean F of both classes.
    """
    lenient: Outcomes = Counter()
    strict: Outcomes = Counter()
    unknown = 0
    for example in examples:
        topic = judged_topic(example.reference)
        if topic is None or topic not in topics:
            unknown += topic is not None
            continue
        gold = sentence_store.read(example.reference)
        for wanted, found in zip(
            gold, align(gold, sentence_store.read(example.predicted)), strict=True
        ):
            votes = {topic in p.topics for p in wanted.passes if p.topics is not None}
            if votes:
                predicted = found is not None and topic in (found.passes[0].topics or ())
                outcome = predicted, topic in (wanted.labels.topics or ())
                lenient[outcome] += 1
                strict[outcome] += len(votes) == 1
    if unknown:
        logger.warning("Relevance leaves out %d Docs: no topic is named like theirs.", unknown)
    return {**_score(lenient, "relevance"), **_score(strict, "relevance_strict")}


def _score(outcomes: Outcomes, prefix: str) -> dict[str, float | None]:
    def of_class(label: bool) -> dict[str, float]:
        right = outcomes[label, label]
        predicted, gold = right + outcomes[label, not label], right + outcomes[not label, label]
        return Counts(right, predicted, gold).scores()

    scores = {**of_class(True), "macro_f": (of_class(True)["f"] + of_class(False)["f"]) / 2}
    return {f"{prefix}_{name}": value if +outcomes else None for name, value in scores.items()}
