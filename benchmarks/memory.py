"""Peak memory of text to opinions: python benchmarks/memory.py REVIEWS.csv [MORE_REVIEWS]

The file is read once as it is. Then come as many more reviews as you ask for, inside
`nlp.memory_zone`: its texts again, each with a word that no other has.
"""

import csv
import resource
import sys
from itertools import cycle, islice
from pathlib import Path

import spacy

A_ZONE = 1000  # reviews


def report(when: str) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{when}: {peak / 1e6 * (1 if sys.platform == 'darwin' else 1024):.0f} MB", flush=True)


def main(path: str, more: str = "0") -> None:
    with Path(path).open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    report(f"{sum(len(doc._.opinions) for doc in nlp.pipe(texts)):,} opinions")
    stream = (f"Order x{number}: {text}" for number, text in enumerate(cycle(texts)))
    for done in range(A_ZONE, int(more) + 1, A_ZONE):
        with nlp.memory_zone():
            sum(len(doc._.opinions) for doc in nlp.pipe(islice(stream, A_ZONE)))
        if done % max(int(more) // 10, A_ZONE) == 0:
            report(f"{done:,} more reviews")


if __name__ == "__main__":
    main(*sys.argv[1:])
