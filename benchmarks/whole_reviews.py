"""Accuracy on 200 raw reviews, given whole and given one sentence at a time.

    python benchmarks/whole_reviews.py cameras.csv restaurants.jsonl.gz hotels.jsonl.gz

The labels name each review by the SHA-256 of its `text` field, and no model trains on them.
"""

import argparse
import hashlib
import json
from pathlib import Path

from texts import read_texts

from spacy_opinion.analysis.pipeline import prepare_pipeline
from spacy_opinion.corpora import standoff
from spacy_opinion.records import store
from spacy_opinion.scoring.spans import KINDS, count_matches

LABELS = Path(__file__).with_suffix(".jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reviews", type=Path, nargs="+", help="CSV or JSON Lines files")
    parser.add_argument("--model", help="a trained pipeline; otherwise the bundled opinion_crf")
    args = parser.parse_args()
    nlp, _ = prepare_pipeline(args.model, None)
    texts = {
        hashlib.sha256(text.encode()).hexdigest(): text
        for path in args.reviews
        for text in read_texts(path)
    }
    reviews = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
    if missing := [review["domain"] for review in reviews if review["sha256"] not in texts]:
        parser.error(f"{len(missing)} reviews of {sorted(set(missing))} are not in these files")

    whole, alone = [], []
    for review in reviews:
        text = texts[review["sha256"]]
        gold, by_sentence = [], []
        for start, end, marks in review["sentences"]:
            labels = standoff.parse(text[start:end], marks, {}).annotation
            gold.append((start, end - start, labels))
            by_sentence.append((start, end - start, store.read(nlp(text[start:end]))))
        wanted = store.join(gold, len(text))
        whole.append((store.read(nlp(text)), wanted))
        alone.append((store.join(by_sentence, len(text)), wanted))
    for name, pairs in (("whole", whole), ("by sentence", alone)):
        counts = count_matches(pairs)
        print(f"{name}:", ", ".join(f"{k} F {100 * counts[k].scores()['f']:.1f}" for k in KINDS))


if __name__ == "__main__":
    main()
