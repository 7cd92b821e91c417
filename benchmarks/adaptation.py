"""What `adapt` gains on OATS's course reviews, which the bundled model has never seen.

    python benchmarks/adaptation.py corpus/test.spacy [--mirror FOLDER] [--teacher PIPELINE]

The labels beside this file are model-labelled under our conventions: a line holds the split, the
sentence's line in OATS's file, and its marks. The DocBin shows what is lost elsewhere.
"""

import argparse
import json
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_opinion import adapt
from spacy_opinion.analysis.pipeline import prepare_pipeline
from spacy_opinion.corpora import standoff
from spacy_opinion.corpora.gold import Notes, make_gold_doc
from spacy_opinion.corpora.public import PublicText
from spacy_opinion.corpora.published import read_triplets
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.pipes.tagger import predict_beside_gold
from spacy_opinion.scoring.spans import count_matches
from spacy_opinion.training.silver import HeldOut, load_teacher

SPLITS = ("train", "dev", "test")


def read_courses(public: PublicText, nlp: Language) -> tuple[list[str], dict[str, list[Doc]]]:
    """The unlabelled training sentences, and the labelled ones by split."""
    files = {split: public.fetch_file(f"oats/coursera/{split}.txt") for split in SPLITS}
    texts = {split: [each.text for each in read_triplets("oats", files[split])] for split in SPLITS}
    gold: dict[str, list[Doc]] = {split: [] for split in SPLITS}
    for line in Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines():
        split, number, marks = json.loads(line)
        record = standoff.parse(texts[split][number - 1], marks, {})
        gold[split].append(make_gold_doc(nlp, record, Notes()))
    held_out = HeldOut(doc.text for doc in gold["dev"] + gold["test"])
    return list(filter(None, map(held_out.remove_from, texts["train"]))), gold


def triplet_f(nlp: Language, gold: list[Doc]) -> str:
    return f"{100 * count_matches(predict_beside_gold(nlp, gold))['triplet'].scores()['f']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("elsewhere", type=Path, help="labelled text from other domains")
    parser.add_argument("--split", default="test", choices=SPLITS[1:])
    parser.add_argument("--mirror", type=Path, help="a local copy of the public text")
    parser.add_argument("--teacher", type=Path, help="a transformer pipeline")
    args = parser.parse_args()
    nlp, _ = prepare_pipeline(None, None)
    reviews, gold = read_courses(PublicText(Path("assets"), args.mirror), nlp)
    elsewhere, labelled = list(read_docs(args.elsewhere, nlp)), gold["train"]
    runs: dict[str, dict] = {
        "Nothing": {},
        f"{len(reviews):,} unlabelled sentences": {"reviews": reviews},
        f"{len(labelled)} labelled sentences": {"labelled": labelled},
        "Both": {"reviews": reviews, "labelled": labelled},
    }
    if args.teacher:
        runs["Unlabelled, and a teacher"] = {
            "reviews": reviews,
            "teacher": load_teacher(args.teacher),
        }
    print("| Adapted with | Courses | Elsewhere |\n|---|--:|--:|")
    for name, given in runs.items():
        nlp, _ = prepare_pipeline(None, None)
        if given:
            adapt(nlp, **given)
        print(f"| {name} | {triplet_f(nlp, gold[args.split])} | {triplet_f(nlp, elsewhere)} |")


if __name__ == "__main__":
    main()
