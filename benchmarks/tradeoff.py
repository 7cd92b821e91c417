"""Accuracy against speed, as a table and a plot.

    python benchmarks/tradeoff.py corpus/test.spacy REVIEWS PLOT.png [NAME=PIPELINE ...]

Speed is measured as in speed.py. A pipeline whose NAME holds "transformer" reads less text.
"""

import sys
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import spacy
from contenders import opinions, pipeline, vader
from spacy.language import Language
from speed import SLOW_WORDS, first_words, words_a_second
from texts import read_texts
from threadpoolctl import threadpool_limits

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.pipes.tagger import predict_beside_gold
from spacy_opinion.scoring.spans import count_matches


def load(model: str) -> Language:
    if Path(model).is_dir():
        return spacy.load(model)
    nlp = spacy.blank("en")
    nlp.add_pipe(model)
    return nlp


def draw(points: dict[str, tuple[float, float]], path: str) -> None:
    figure, axes = plt.subplots(figsize=(6.4, 3.2), layout="constrained")
    axes.axvline(1, color="gray", linestyle=":")
    axes.text(0.95, 12, "VADER, which finds no aspects", color="gray", ha="right")
    for name, point in points.items():
        axes.plot(*point, "o", color="C3" if name == "opinion_crf" else "C0")
        offset = 6, -10 if name == "opinion_hmm" else 0  # clear of the sparse CRF
        axes.annotate(name, point, xytext=offset, textcoords="offset points")
    axes.set(xscale="log", xlabel="Speed on one thread, times VADER's", ylabel="Triplet F1")
    axes.set(ylim=(10, 82))
    axes.margins(x=0.22)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main(labelled: str, reviews: str, plot: str, *named: str) -> None:
    models = {name: name for name in ("opinion_crf", "opinion_hmm", "opinion_rules")}
    models |= dict(each.split("=", 1) for each in named)
    texts, gold = read_texts(Path(reviews)), list(read_docs(labelled, spacy.blank("en")))
    baseline, points = words_a_second(vader, texts, True), {}
    print("| | Triplet F1 | Times VADER |\n|---|--:|--:|")
    for name, model in models.items():
        nlp = load(model)
        some = first_words(texts, SLOW_WORDS) if "transformer" in name else texts
        with threadpool_limits(1):
            ratio = words_a_second(partial(pipeline, nlp, opinions), some, True) / baseline
        f1 = 100 * count_matches(predict_beside_gold(nlp, gold))["triplet"].scores()["f"]
        points[name] = ratio, f1
        print(f"| {name} | {f1:.1f} | {ratio:.2g} |")
    draw(points, plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
