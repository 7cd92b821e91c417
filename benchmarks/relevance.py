"""Drafted patterns for `opinion_relevance`: accuracy, speed on one thread, and stray matches.

    python benchmarks/relevance.py corpus/news

For speed and stray matches, all the test split's topics are matched against the training text.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import jieba
import spacy

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.records.source import judged_topic
from spacy_opinion.training.drafting import Drafter
from spacy_opinion.training.relevance import score_drafts


def seconds(run: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        run()
        times.append(time.process_time() - start)
    return min(times)


def score(folder: Path, lang: str) -> None:
    nlp = spacy.blank(lang)
    for split in ("train", "test", "test_hant") if lang == "zh" else ("train", "test"):
        scores = score_drafts(list(read_docs(folder / lang / f"{split}.spacy", nlp)), nlp)
        figures = (f"{name.removeprefix('relevance_')} {f:.3f}" for name, f in scores.items())
        print(f"{lang}, {split}: {', '.join(figures)}")


def measure(folder: Path, lang: str) -> None:
    nlp = spacy.blank(lang)
    test = list(read_docs(folder / lang / "test.spacy", nlp))
    drafter = Drafter(nlp, (doc.text for doc in test))
    names = dict.fromkeys(map(judged_topic, test))
    topics = {str(n): drafter.draft(name).patterns for n, name in enumerate(names)}
    pipe = nlp.add_pipe("opinion_relevance", config={"topics": topics})
    texts = [doc.text for doc in read_docs(folder / lang / "train.spacy", nlp)]
    docs = list(map(nlp.make_doc, texts))
    counted, unit = (docs, "tokens") if lang == "en" else (texts, "characters")
    size = sum(map(len, counted))
    runs = {
        "the component": lambda: list(pipe.pipe(docs)),
        "the component, Doc by Doc": lambda: list(map(pipe, docs)),
        "nlp.pipe and reading": lambda: [doc._.opinion_sentences for doc in nlp.pipe(texts)],
    }
    if lang == "zh":
        runs["jieba alone"] = lambda: list(map(jieba.lcut, texts))
    for name, run in runs.items():
        print(f"{lang}, {len(topics)} topics, {name}: {size / seconds(run):,.0f} {unit} a second")
    found = [len(sentence.topics) for doc in docs for sentence in doc._.opinion_sentences]
    print(f"{lang}: a draft matches {sum(found) / len(found) / len(topics):.1%} of other news")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    for language in ("en", "zh"):
        score(parser.parse_args().corpus, language)
        measure(parser.parse_args().corpus, language)
