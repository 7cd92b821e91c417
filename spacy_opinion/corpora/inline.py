"""The inline form: `The [strap|CO1] isn't [comfortable|P!>1].`, one sentence a line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    STRENGTHENS,
    WEAKENS,
    Aspect,
    Intensifier,
    Verdict,
)
from .gold import Entity, Notes, Record, make_record
from .lines import read_reviews, reporting

MARKED_SPAN = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
_HALF_MARKED = re.compile(r"\[[^\[\]|]*\||\|[^\[\]|]*\]")
_ASPECT_MARK = re.compile(r"(CO|FU|FE)(\d*)")
_OPINION_MARK = re.compile(r"([PNU])(I?)(!?)(?:>(\d+(?:,\d+)*))?")
_TYPES = {"CO": "COMPONENT", "FU": "FUNCTION", "FE": "FEATURE"}
_POLARITIES = {"P": POSITIVE, "N": NEGATIVE, "U": NEUTRAL}
_EFFECTS = {"S": STRENGTHENS, "W": WEAKENS}


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, line, source in read_reviews(path):
        with reporting(path, number):
            record = parse(line, source)
        yield record


def parse(line: str, source: Mapping[str, Any]) -> Record:
    return parse_marks(*take_marks(line), source)


def take_marks(line: str) -> tuple[str, list[tuple[int, int, str]]]:
    """The plain text, and the start, end and mark of each `[words|MARK]`."""
    plain, *marked = MARKED_SPAN.split(line)
    pieces, length, marks = [plain], len(plain), []
    for words, mark, following in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
        marks.append((length, length + len(words), mark))
        pieces += [words, following]
        length += len(words) + len(following)
    text = "".join(pieces)
    if broken := _HALF_MARKED.search(text):
        raise OpinionError(f"{broken[0]!r} is an unfinished or nested mark; write [words|MARK]")
    return text, marks


def parse_marks(
    text: str, marks: Iterable[tuple[int, int, str]], source: Mapping[str, Any]
) -> Record:
    """The record of a plain text whose marks are given as (start, end, mark)."""
    entities: list[Entity] = []
    numbered: dict[str, int] = {}
    pointers = []
    for start, end, written in marks:
        mark = "".join(written.split()).upper()
        if mark in _EFFECTS:
            entities.append(Intensifier(start, end, _EFFECTS[mark]))
        elif match := _ASPECT_MARK.fullmatch(mark):
            kind, number = match.groups()
            if number in numbered:
                raise OpinionError(f"two aspects have the number {number}")
            if number:
                numbered[number] = len(entities)
            entities.append(Aspect(start, end, _TYPES[kind]))
        elif match := _OPINION_MARK.fullmatch(mark):
            letter, implicit, negated, numbers = match.groups()
            if numbers:
                pointers += [(len(entities), number) for number in numbers.split(",")]
            entities.append(Verdict(start, end, _POLARITIES[letter], not implicit, bool(negated)))
        else:
            raise OpinionError(
                f"{text[start:end]!r} has the unknown mark {written!r}; marks look like "
                "CO, FU1, FE2, P, N>1, U, Pi!>1,2, S and W"
            )
    for _, number in pointers:
        if number not in numbered:
            raise OpinionError(f"an opinion points to aspect {number}, but none has that number")
    links = [(verdict, numbered[number]) for verdict, number in pointers]
    return make_record(text, entities, links, source)
