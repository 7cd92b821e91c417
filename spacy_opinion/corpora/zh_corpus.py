"""The Chinese corpus: dimABSA's restaurant reviews, and the sample about other products."""

import zlib
from pathlib import Path

from ..records.annotation import UNTYPED
from . import dimabsa, inline
from .gold import Notes, Record
from .public import PublicText
from .splits import Corpus

_FILE = "dimabsa2024/{script}/SIGHAN2024_dimABSA_{part}_{script}{ending}"
_HELD_OUT = 10  # one review in so many; the published development set has only 100 sentences


def fetch_labelled(public: PublicText, part: str, script: str = "Simplified") -> Path:
    """The sentences of "Validation" or "Testing", with their labels fetched beside them."""
    name = _FILE.format(script=script, part=f"{part}_Task2+3", ending="{}.txt")
    public.fetch_file(name.format("_truth"))
    return public.fetch_file(name.format(""))


def load_chinese(public: PublicText, notes: Notes) -> Corpus:
    names = (
        _FILE.format(script="Simplified", part=f"TrainingSet{n}", ending=".json") for n in "12"
    )
    train, held_out = _hold_out(
        [record for name in names for record in dimabsa.read(public.fetch_file(name), notes)]
    )
    files = sorted((public.assets / "sample_zh").glob("*.txt"))
    sample, sample_dev = _hold_out([untyped(r) for f in files for r in inline.read(f, notes)])
    parts = {
        "train": train,
        "dev": [*dimabsa.read(fetch_labelled(public, "Validation"), notes), *held_out],
        "test": list(dimabsa.read(fetch_labelled(public, "Testing"), notes)),
        "sample": sample,
        "sample_dev": sample_dev,
    }
    description = "dimABSA 2024 restaurant reviews; the sample is model-written and model-labelled"
    return Corpus("chinese", description, parts)


def _hold_out(records: list[Record]) -> tuple[list[Record], list[Record]]:
    parts: tuple[list[Record], list[Record]] = [], []
    for record in records:
        review = f"{record.source['domain']}:{record.source['review']}"
        parts[zlib.crc32(review.encode()) % _HELD_OUT == 0].append(record)
    return parts


def untyped(record: Record) -> Record:
    """dimABSA's aspects have no types, and one model cannot learn both ways."""
    aspects = [aspect._replace(label=UNTYPED) for aspect in record.annotation.aspects]
    return record._replace(annotation=record.annotation._replace(aspects=aspects))
