"""Triplet F1 on DMASTE's human-labelled test sets, with spans matched by overlap.

    python benchmarks/dmaste.py [--mirror FOLDER] [--model PIPELINE]

Its opinion spans hold intensifiers and negators and ours do not, so exact matches say little.
"""

import argparse
from pathlib import Path

from spacy_opinion.analysis.pipeline import prepare_pipeline
from spacy_opinion.corpora.public import PublicText
from spacy_opinion.corpora.published import read_triplets
from spacy_opinion.records import store
from spacy_opinion.scoring.spans import count_triplets, triplets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", type=Path, help="a local copy of the public text")
    parser.add_argument("--model", help="a trained pipeline; otherwise the bundled opinion_crf")
    args = parser.parse_args()
    nlp, public = prepare_pipeline(args.model, None)[0], PublicText(Path("assets"), args.mirror)
    pairs = {
        file.parent.name: [
            (list(triplets(store.read(nlp(review.text)))), review.triplets)
            for review in read_triplets("dmaste", file)
        ]
        for file in public.fetch_matching("dmaste/*/test.txt")
    }
    pairs["all"] = [pair for domain in pairs.values() for pair in domain]
    for name, domain in pairs.items():
        scores = count_triplets(domain, by_overlap=True).scores()
        print(f"{name:12}", *(f"{k.upper()} {100 * value:.1f}" for k, value in scores.items()))


if __name__ == "__main__":
    main()
