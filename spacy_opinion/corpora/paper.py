"""The form of Qi and Chen's paper: `The(BG) battery(Feature-B) life(Feature-E) is(BG) ...`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import OpinionError
from ..records.annotation import Aspect, Verdict
from .gold import Entity, Notes, Record, find_nearest, make_record
from .lines import read_reviews, reporting
from .named_spans import name_span

TAGGED_WORD = re.compile(r"(.+)\(([A-Za-z][\w-]*)\)")
_POSITION = re.compile(r"-([BME])(?=-|$)")


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, line, source in read_reviews(path):
        with reporting(path, number):
            tagged = [_split(token) for token in line.split()]
            entities = list(_find_entities(tagged))
            links = _link_to_nearest(entities)
            record = make_record(" ".join(word for word, _ in tagged), entities, links, source)
        if links:
            notes["opinions linked to the nearest aspect: this form has no links"] += len(links)
        yield record


def _split(token: str) -> tuple[str, str]:
    match = TAGGED_WORD.fullmatch(token)
    if not match:
        raise OpinionError(f"{token!r} is not of the form word(TAG)")
    return match[1], match[2].upper()


def _find_entities(tagged: Sequence[tuple[str, str]]) -> Iterator[Entity]:
    start, end, open_label = 0, -1, None
    for word, tag in tagged:
        found = _POSITION.search(tag)
        position, label = found and found[1], _POSITION.sub("", tag, count=1)
        if open_label != (label if position in ("M", "E") else None):
            raise OpinionError(f"{word}({tag}) breaks the order B, M, E of a phrase with one tag")
        if open_label is None:
            start = end + 1
        end += 1 + len(word)
        open_label = label if position in ("B", "M") else None
        if open_label is None and label != "BG":
            yield name_span(start, end, label)
    if open_label:
        raise OpinionError(f"the last {open_label} phrase has no word tagged E")


def _link_to_nearest(entities: Sequence[Entity]) -> list[tuple[int, int]]:
    places = [place for place, span in enumerate(entities) if isinstance(span, Aspect)]
    aspects = [entities[place] for place in places]
    return [
        (place, places[find_nearest(span, aspects)])
        for place, span in enumerate(entities)
        if aspects and isinstance(span, Verdict)
    ]
