"""Text to opinions beside VADER, on one thread.

    python benchmarks/speed.py REVIEWS.csv [--pipe opinion_hmm] [--model PIPELINE]

Every run has a process of its own, so caches start cold and the peak memory is its own. Contenders
take turns, and the best run of each counts. Loading is not timed; tokenizing and reading
`doc._.opinions` are.
"""

import argparse
import csv
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

Run = Callable[[list[str]], int]


def load(contender: str, one_by_one: bool) -> Run:
    if contender == "VADER":
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        vader = SentimentIntensityAnalyzer()
        return lambda texts: sum(len(vader.polarity_scores(text)) for text in texts)
    import spacy

    nlp = spacy.load(contender) if Path(contender).is_dir() else spacy.blank("en")
    if contender == "tokenizer":
        return lambda texts: sum(map(len, nlp.pipe(texts)))
    if not nlp.pipe_names:
        nlp.add_pipe(contender)
    return lambda texts: sum(
        len(doc._.opinions) for doc in (map(nlp, texts) if one_by_one else nlp.pipe(texts))
    )


def measure(contender: str, texts: list[str], one_by_one: bool) -> tuple[float, float]:
    """Processor seconds, and peak megabytes."""
    run = load(contender, one_by_one)
    run(["A fine lens, but not a very good strap."])
    start = time.process_time()
    run(texts)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 1e6 * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reviews", type=Path, help="a CSV file with a `text` column")
    parser.add_argument("--pipe", "--model", action="append", default=[], help="further contender")
    parser.add_argument("--limit", type=int, help="use only the first reviews")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--one-by-one", action="store_true", help="nlp(text), not nlp.pipe")
    args = parser.parse_args()
    with args.reviews.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)][: args.limit]
    n_words = sum(len(text.split()) for text in texts)

    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    results: dict[str, list[tuple[float, float]]] = {}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for contender in ["VADER", "tokenizer", "opinion_crf", *args.pipe] * args.runs:
            result = pool.apply(measure, (contender, texts, args.one_by_one))
            results.setdefault(contender, []).append(result)

    print(f"{len(texts):,} texts, {n_words:,} words\n")
    print("| | Words a second | Times VADER | Peak MB |\n|---|--:|--:|--:|")
    for contender, runs in results.items():
        seconds, peak = min(runs)
        ratio = min(results["VADER"])[0] / seconds
        print(f"| {contender} | {n_words / seconds:,.0f} | {ratio:.3g} | {peak:.0f} |")


if __name__ == "__main__":
    main()
