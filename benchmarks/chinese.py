"""The Chinese `opinion_crf` on dimABSA 2024: triplet F1 against the published labels, and speed.

    python benchmarks/chinese.py [--model PIPELINE] [--part Validation] [--mirror FOLDER]

Triplets are compared as text, as the shared task does, and no published one is left out.
Speed is processor time on one thread, the best of three turns; loading is not timed.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import jieba
import spacy
from spacy.language import Language

from spacy_opinion import Opinion
from spacy_opinion.cli.fetch import open_public_text
from spacy_opinion.corpora.dimabsa import Sentence, read_published
from spacy_opinion.corpora.zh_corpus import fetch_labelled
from spacy_opinion.scoring import Counts


def whole_phrase(opinion: Opinion) -> str:
    parts = [opinion.span, *opinion.negations, *opinion.intensifiers]
    return opinion.span.doc[min(p.start for p in parts) : max(p.end for p in parts)].text


READINGS = {"whole phrase": whole_phrase, "span alone": lambda opinion: opinion.span.text}


def load(model: Path | None, segmenter: str) -> Language:
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": segmenter}}})
    tagger = nlp.add_pipe("opinion_crf")
    if model:
        tagger.from_disk(model / "opinion_crf")
    return nlp


def score(nlp: Language, sentences: Sequence[Sentence]) -> dict[str, Counts]:
    counts = {name: Counts() for name in READINGS}
    docs = nlp.pipe(text for _, text, _ in sentences)
    for doc, (_, _, judgements) in zip(docs, sentences, strict=True):
        gold = {(j.aspect, j.phrase, j.polarity) for j in judgements}
        for name, read in READINGS.items():
            found = {(o.aspect and o.aspect.text, read(o), o.polarity) for o in doc._.opinions}
            counts[name].right += len(found & gold)
            counts[name].predicted += len(found)
            counts[name].gold += len(gold)
    return counts


def compare_speed(nlp: Language, texts: list[str]) -> None:
    tagger, negation = nlp.get_pipe("opinion_crf"), nlp.create_pipe("opinion_negation")
    docs = list(nlp.pipe(texts))
    contenders: dict[str, Callable[[], Iterable]] = {
        "jieba": lambda: map(jieba.lcut, texts),
        "opinion_crf alone": lambda: tagger.pipe(docs),
        "opinion_negation alone": lambda: negation.pipe(docs),
        "text to records, nlp.pipe": lambda: (doc._.opinions for doc in nlp.pipe(texts)),
        "text to records, one by one": lambda: (nlp(text)._.opinions for text in texts),
    }
    seconds = dict.fromkeys(contenders, float("inf"))
    for name in list(contenders) * 3:
        start = time.process_time()
        list(contenders[name]())
        seconds[name] = min(seconds[name], time.process_time() - start)
    print("\n| | Characters a second | Times jieba |\n|---|--:|--:|")
    for name, taken in seconds.items():
        print(f"| {name} | {sum(map(len, texts)) / taken:,.0f} | {seconds['jieba'] / taken:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", type=Path, help="a trained pipeline, in place of the bundled")
    parser.add_argument("--part", choices=["Testing", "Validation"], default="Testing")
    parser.add_argument("--mirror", default="", help="a local copy of the public text")
    args = parser.parse_args()
    public = open_public_text(Path("assets"), args.mirror, "")

    print("| Script | Segmenter | Compared | P | R | F |\n|---|---|---|--:|--:|--:|")
    for script, segmenter in (
        ("Traditional", "char"),
        ("Simplified", "jieba"),
        ("Simplified", "char"),
    ):
        nlp = load(args.model, segmenter)
        sentences = list(read_published(fetch_labelled(public, args.part, script)))
        for name, counts in score(nlp, sentences).items():
            figures = " | ".join(f"{100 * value:.1f}" for value in counts.scores().values())
            print(f"| {script} | {segmenter} | {name} | {figures} |")
    compare_speed(nlp, [text for _, text, _ in sentences])


if __name__ == "__main__":
    main()
