"""Published review corpora whose conventions differ from ours, read as partial labels."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import NEGATIVE, NEUTRAL, POSITIVE
from . import aste
from .gold import Notes, Record
from .lines import read_json_list, read_reviews, reporting
from .named_spans import POLARITY_NAMES
from .triplets import Labelled, Range, Triplet, as_partial, cover, split_words

Numbered = Iterator[tuple[int, Labelled]]

_UNPLACED = "records left out: a verdict in them has neither an aspect nor words that can be found"
_POLARITIES = {**POLARITY_NAMES, "CONFLICT": NEUTRAL}
_FEATURE = re.compile(r"\s*([^,\[\]]+?)\s*\[([+-])\d?\]")


def _read(find: Callable[[Path], Numbered], path: Path, notes: Notes) -> Iterator[Record]:
    for number, labelled in find(path):
        if any(not triplet.aspect and not triplet.opinion for triplet in labelled.triplets):
            notes[_UNPLACED] += 1
            continue
        with reporting(path, number, "record"):
            record = as_partial(labelled, notes)
        yield record


def _memd(path: Path) -> Numbered:
    def parse(row: Any) -> tuple[str, list[Triplet]]:
        words = split_words(row["raw_words"])

        def place(span: Any) -> Range | None:
            return cover(words, [span["from"], span["to"] - 1])

        return row["raw_words"], [
            Triplet(place(each["aspect"]), place(each["opinion"]), _polarity(each["sentiment"]))
            for each in row["quadruples"]
        ]

    return _json_records(path, parse)


def _opener(path: Path) -> Numbered:
    def place(pieces: Any) -> Range | None:
        bounds = [int(bound) for piece in pieces[1] for bound in piece.split(":")]
        return (min(bounds), max(bounds)) if bounds else None

    def parse(row: Any) -> tuple[str, list[Triplet]]:
        return row["text"], [
            Triplet(place(o["Target"]), place(o["Polar_expression"]), _polarity(o["Polarity"]))
            for o in row["opinions"]
        ]

    return _json_records(path, parse)


def _oats(path: Path) -> Numbered:
    for number, line, source in read_reviews(path):
        text, _, written = line.rpartition(aste.SEPARATOR)
        text = text.replace(" ' ", "'")  # "don ' t"
        with reporting(path, number):
            try:
                quads = [(a, p, o) for a, _, p, o in ast.literal_eval(written)]
            except (ValueError, SyntaxError, RecursionError, MemoryError):
                raise OpinionError(
                    "expected text####[[aspect, category, polarity, opinion]]"
                ) from None
            triplets = [
                Triplet(_search(text, aspect), _search(text, opinion), _polarity(polarity))
                for aspect, polarity, opinion in quads
            ]
        yield number, Labelled(text, triplets, {**source, "review": None})


def _hu_liu(path: Path) -> Numbered:
    for number, line, source in read_reviews(path):
        features, separator, text = line.partition("##")
        if separator and text:
            triplets = [
                Triplet(_search(text, name), None, POSITIVE if sign == "+" else NEGATIVE)
                for name, sign in _FEATURE.findall(features)
            ]
            # Only features are marked, so a sentence without any may still hold a verdict.
            yield number, Labelled(text, triplets or [Triplet(None, None, "")], source)


def _json_records(path: Path, parse: Callable[[Any], tuple[str, list[Triplet]]]) -> Numbered:
    for number, row in enumerate(read_json_list(path), 1):
        with reporting(path, number, "record"):
            text, triplets = parse(row)
        yield number, Labelled(text, triplets, {"id": f"{path.stem}:{number}"})


def _search(text: str, words: str) -> Range | None:
    """Where these words first stand, however they are spaced."""
    spaced = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", words)))
    found = (
        re.search(rf"(?i)(?<!\w){spaced}(?!\w)", text)
        if words.strip() and words != "NULL"
        else None
    )
    return found.span() if found else None


def _polarity(name: str) -> str:
    if name.upper() not in _POLARITIES:
        raise OpinionError(f"the polarity is {name!r}; use positive, negative or neutral")
    return _POLARITIES[name.upper()]


_FINDERS = {
    "dmaste": aste.read_triplets,
    "memd": _memd,
    "oats": _oats,
    "opener-triplets": _opener,
    "hu-liu": _hu_liu,
}
READERS = {form: partial(_read, find) for form, find in _FINDERS.items()}


def read_triplets(form: str, path: Path) -> list[Labelled]:
    """The labels as published."""
    return [labelled for _, labelled in _FINDERS[form](path)]
