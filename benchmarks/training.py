"""Our trainer beside CRFsuite: python benchmarks/training.py corpus/cameras.spacy

Both train the same model, with the same features and prior. For each loss that ours reaches, this
prints the processor time that each needed. CRFsuite's is from its own log of iterations, so it
leaves out handing over the features from Python.
"""

import time
from itertools import accumulate
from pathlib import Path

import spacy
import typer
from threadpoolctl import threadpool_limits

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.models.architectures import build_crf
from spacy_opinion.models.crfsuite import train_estimator
from spacy_opinion.models.unconstrained import Unconstrained
from spacy_opinion.models.words import WordReader
from spacy_opinion.records import store

FUNCTIONS = [1, 2, 4]
VARIANCE = 5.0
UNTIL_CONVERGED = 1000  # iterations


def main(corpus: Path) -> None:
    docs = list(read_docs(corpus, spacy.blank("en")))
    model = build_crf(functions=FUNCTIONS)
    gold = model.begin(WordReader()(docs), [store.read(doc) for doc in docs])
    keys = model.crf.templates.keys(gold.words, model.pos_source.read(gold.words))
    twin = Unconstrained(model.crf, keys, gold)
    twin.fit(VARIANCE, 1)  # loads SciPy and the compiled loops
    print(f"{len(gold.words):,} words, {len(twin.crf.weights):,} weights")

    log = train_estimator(twin, VARIANCE, UNTIL_CONVERGED).training_log_.iterations
    elapsed = list(accumulate(step["time"] for step in log))
    print(f"CRFsuite stops at a loss of {log[-1]['loss']:,.1f}, after {elapsed[-1]:.1f} s")
    print("Iteration limit       Loss     Ours  CRFsuite  Ratio")
    for iterations in (25, 50, UNTIL_CONVERGED):
        with threadpool_limits(1):
            start = time.process_time()
            loss = twin.fit(VARIANCE, iterations)
            ours = time.process_time() - start
        reached = (s for s, step in zip(elapsed, log, strict=True) if step["loss"] <= loss)
        theirs = next(reached, elapsed[-1])
        print(f"{iterations:15} {loss:10,.1f} {ours:6.1f} s {theirs:7.1f} s {theirs / ours:6.1f}")


if __name__ == "__main__":
    typer.run(main)
