"""ASTE triplets: `The bread is top notch .####[([1], [3, 4], 'POS')]`."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import Aspect, Verdict
from .gold import UNTYPED, Entity, Notes, Record, make_record
from .lines import read_reviews, reporting
from .named_spans import POLARITY_NAMES

SEPARATOR = "####"
CLASHING = "triplets left out: they overlap an earlier one's span, or give it another polarity"


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, line, source in read_reviews(path):
        with reporting(path, number):
            # The sentences of these files are shuffled, so their reviews are unknown.
            record = _parse(line, {**source, "review": None}, notes)
        yield record


def _parse(line: str, source: dict[str, Any], notes: Notes) -> Record:
    text, separator, written = line.rpartition(SEPARATOR)
    if not separator:
        raise OpinionError(f"{SEPARATOR} must stand between the sentence and its triplets")
    words = [word.span() for word in re.finditer(r"\S+", text)]
    owners: dict[int, Entity] = {}  # by word number
    places: dict[Entity, int] = {}
    links = []
    for aspect_words, opinion_words, polarity in _parse_triplets(written, len(words)):
        aspect = Aspect(words[aspect_words[0]][0], words[aspect_words[-1]][1], UNTYPED)
        verdict = Verdict(words[opinion_words[0]][0], words[opinion_words[-1]][1], polarity)
        claims: dict[int, Entity] = dict.fromkeys(aspect_words, aspect)
        claims.update(dict.fromkeys(opinion_words, verdict))
        if len(claims) < len(aspect_words) + len(opinion_words) or any(
            owners.get(word, span) != span for word, span in claims.items()
        ):
            notes[CLASHING] += 1
            continue
        owners.update(claims)
        links.append(
            (places.setdefault(verdict, len(places)), places.setdefault(aspect, len(places)))
        )
    return make_record(text, list(places), links, source)


def _parse_triplets(written: str, length: int) -> list[tuple[range, range, str]]:
    try:
        return [
            (_cover(aspect, length), _cover(opinion, length), POLARITY_NAMES[polarity.upper()])
            for aspect, opinion, polarity in ast.literal_eval(written.strip())
        ]
    except OpinionError:
        raise
    except (ValueError, SyntaxError, KeyError, RecursionError, MemoryError):
        raise OpinionError("triplets look like [([1], [3, 4], 'POS')], or NEG or NEU") from None


def _cover(numbers: Sequence[int], length: int) -> range:
    if not 0 <= min(numbers) <= max(numbers) < length:
        raise OpinionError(f"the words {numbers} lie outside a sentence of {length} words")
    return range(min(numbers), max(numbers) + 1)
