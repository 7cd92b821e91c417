"""The speed of the bundled sentence components, on one thread.

    python benchmarks/sentences.py corpus/news

Each component is timed alone, on tokenized Docs of the news training split. Contenders take turns,
and the best run of each counts. "New words" starts without the cache of word types.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import jieba
import spacy

from spacy_opinion.corpora.reader import read_docs

FACTORIES = ("opinion_sentences", "opinion_polarity", "opinion_holders")
RUNS = 5


def seconds(run: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    run(*arguments)
    return time.process_time() - start


def time_component(lang: str, factory: str, texts: list[str]) -> tuple[float, float]:
    """On words that it has not met yet, and then on the same again."""
    nlp = spacy.blank(lang)
    pipe = nlp.add_pipe(factory)
    nlp(texts[0][:20])  # loads the weights
    first, second = ([nlp.make_doc(text) for text in texts] for _ in range(2))
    return seconds(list, pipe.pipe(first)), seconds(list, pipe.pipe(second))


def measure(folder: Path, lang: str) -> None:
    docs = list(read_docs(folder / lang / "train.spacy", spacy.blank(lang)))
    texts, times, jieba_times = [doc.text for doc in docs], {}, []
    for factory in FACTORIES * RUNS:
        times.setdefault(factory, []).append(time_component(lang, factory, texts))
        if lang == "zh":
            jieba_times.append(seconds(list, map(jieba.lcut, texts)))
    for factory, runs in times.items():
        rates = [
            f"{min(jieba_times) / best:.2f} times jieba"
            if jieba_times
            else f"{sum(map(len, docs)) / best:,.0f} tokens a second"
            for best in map(min, zip(*runs, strict=True))
        ]
        print(f"| {lang} | {factory} | {' | '.join(rates)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    print("| Language | Component | New words | Known words |\n|---|---|--:|--:|")
    for language in ("en", "zh"):
        measure(parser.parse_args().corpus, language)
