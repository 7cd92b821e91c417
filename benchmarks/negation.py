"""Both negation modes against the `negated` labels: python benchmarks/negation.py LABELLED"""

import sys

import spacy

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.records import store
from spacy_opinion.records.annotation import Annotation
from spacy_opinion.scoring.spans import count_matches


def negated(annotation: Annotation) -> list[tuple[str, int]]:
    return [("negated", verdict.start) for verdict in annotation.verdicts if verdict.negated]


def main() -> None:
    for mode in ("scope", "window"):
        nlp = spacy.blank("en")
        nlp.add_pipe("opinion_negation", config={"mode": mode})
        docs = list(read_docs(sys.argv[1], nlp))
        gold = [store.read(doc) for doc in docs]
        pairs = zip(map(store.read, nlp.pipe(docs)), gold, strict=True)
        counts = count_matches(pairs, negated)["negated"]
        figures = ", ".join(f"{k.upper()} {100 * v:.1f}" for k, v in counts.scores().items())
        print(f"{mode}: {figures} on {counts.gold} negated opinions")


if __name__ == "__main__":
    main()
