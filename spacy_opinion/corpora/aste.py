"""ASTE triplets: `The bread is top notch .####[([1], [3, 4], 'POS')]`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import OpinionError
from .gold import Notes, Record
from .lines import read_reviews, reporting
from .named_spans import POLARITY_NAMES
from .triplets import Labelled, Triplet, as_given, cover, split_words

SEPARATOR = "####"
_LINE = re.compile(rf"(?P<text>.*){SEPARATOR}(?P<triplets>\s*\[[^#]*)(?:{SEPARATOR}\w*)?")


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, labelled in read_triplets(path):
        with reporting(path, number):
            record = as_given(labelled, notes)
        yield record


def read_triplets(path: Path) -> Iterator[tuple[int, Labelled]]:
    """Each line with its number. DMASTE has this form too, with a domain after the triplets."""
    for number, line, source in read_reviews(path):
        with reporting(path, number):
            if not (parts := _LINE.fullmatch(line)):
                raise OpinionError(f"{SEPARATOR} must stand between the sentence and its triplets")
            text = parts["text"]
            triplets = _parse(text, parts["triplets"])
        # The sentences of these files are shuffled, so their reviews are unknown.
        yield number, Labelled(text, triplets, {**source, "review": None})


def _parse(text: str, written: str) -> list[Triplet]:
    words = split_words(text)
    try:
        return [
            Triplet(cover(words, aspect), cover(words, opinion), POLARITY_NAMES[polarity.upper()])
            for aspect, opinion, polarity in ast.literal_eval(written.strip())
        ]
    except OpinionError:
        raise
    except (ValueError, SyntaxError, KeyError, RecursionError, MemoryError):
        raise OpinionError("triplets look like [([1], [3, 4], 'POS')], or NEG or NEU") from None
