"""The project's corpus: the labelled public reviews or, failing those, the bundled sample."""

import json
import random
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..errors import OpinionError
from ..files import replacing_all
from . import docbin, inline, published, standoff
from .gold import Notes, Record, make_gold_doc
from .lines import reporting
from .public import PublicText

_SEED = 0
_SAMPLE_SPLITS = ("dev", "test", *["train"] * 8)


class Corpus(NamedTuple):
    name: str
    description: str
    parts: dict[str, list[Record]]


def load_public(public: PublicText) -> Corpus:
    reviews = list(standoff.read(public.assets / "labels" / "reviews.jsonl", public))
    cameras = list(standoff.read(public.assets / "labels" / "cameras.jsonl", public))
    parts = _group_by_split(reviews)
    return Corpus(
        "public-reviews",
        f"{len(reviews) + len(cameras):,} model-labelled sentences of public reviews",
        {**parts, "train": parts["train"] + cameras, "cameras": cameras},
    )


def load_release(public: PublicText) -> Corpus:
    """The public corpus, further training sentences, and DMASTE's test text, to keep it out."""
    corpus = load_public(public)
    extra = list(standoff.read(public.assets / "labels" / "extra.jsonl", public))
    files = public.fetch_matching("dmaste/*/test.txt")
    dmaste = [record for file in files for record in published.READERS["dmaste"](file, Notes())]
    return corpus._replace(parts={**corpus.parts, "extra": extra, "dmaste": dmaste})


def load_sample(assets: Path) -> Corpus:
    files = sorted((assets / "sample").glob("*.txt"))
    if not files:
        raise OpinionError(
            f"{assets / 'sample'} has no files. Run this in the project's folder, or set --assets."
        )
    records = [record for file in files for record in inline.read(file, Notes())]
    reviews = list(dict.fromkeys(map(_review_of, records)))
    if len(reviews) < len(set(_SAMPLE_SPLITS)):
        raise OpinionError(f"{assets / 'sample'} holds too few reviews to split.")
    random.Random(_SEED).shuffle(reviews)
    split_of = {review: _SAMPLE_SPLITS[n % len(_SAMPLE_SPLITS)] for n, review in enumerate(reviews)}
    for record in records:
        record.source["split"] = split_of[_review_of(record)]
    return Corpus(
        "sample",
        f"{len(records):,} model-written, model-labelled sample sentences, not real reviews",
        {**_group_by_split(records), "cameras": records},
    )


def save(corpus: Corpus, folder: Path, nlp: Language) -> dict[str, Notes]:
    """Write a DocBin for each part, and `corpus.json`. Returns the notes on each part."""
    notes = {part: Notes() for part in corpus.parts}
    about = {
        "name": corpus.name,
        "description": corpus.description,
        "sentences": {part: len(records) for part, records in corpus.parts.items()},
    }
    paths = [folder / f"{part}{docbin.SUFFIX}" for part in corpus.parts]
    with replacing_all([folder / "corpus.json", *paths]) as (described, *files):
        described.write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
        for file, (part, records) in zip(files, corpus.parts.items(), strict=True):
            docbin.write(file, (make_gold_doc(nlp, record, notes[part]) for record in records))
    return notes


def identify(corpus: Path) -> dict[str, str]:
    """The file's name and, where `prepare` wrote it, what `corpus.json` says of its origin."""
    described = corpus.parent / "corpus.json"
    if corpus.suffix == ".spacy" and described.is_file():
        with reporting(described, 1):
            about = json.loads(described.read_bytes())
            if corpus.stem in about["sentences"]:
                name = f"{corpus.name} of {about['name']}"
                return {"name": name, "description": f"from {about['description']}"}
    return {"name": corpus.name, "description": ""}


def _review_of(record: Record) -> tuple[str, int]:
    return record.source["domain"], record.source["review"]


def _group_by_split(records: list[Record]) -> dict[str, list[Record]]:
    parts: dict[str, list[Record]] = {"train": [], "dev": [], "test": []}
    for record in records:
        parts[record.source["split"]].append(record)
    return parts
