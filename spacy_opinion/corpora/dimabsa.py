"""The Chinese restaurant reviews of SIGHAN 2024's dimABSA task (Lee, Yu, Wang and Liao).

Training files are JSON. The others are `ID, Sentence` lines, with a `_truth.txt` file beside them
of `ID (aspect,category,opinion,valence#arousal)...` lines. Valence runs from 1 to 9.
"""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..errors import OpinionError
from ..records.annotation import NEGATIVE, NEUTRAL, POSITIVE
from .gold import Notes, Record
from .lines import read_json_list, read_lines, reporting
from .triplets import Labelled, Range, Triplet, as_given
from .zh_phrases import take_apart

ABSENT = "triplets left out: their words are not in the sentence"

_NO_ASPECT, _NEUTRAL_VALENCE = "NULL", 5
_LINE = re.compile(r"(?P<id>[^\s,]+)[\s,]*(?P<rest>.*?)\s*")
_QUADRUPLE = re.compile(r"\((.*?),[^,#]+#[^,]+,(.*?),([\d.]+)#[\d.]+\)")
_NUMBER = re.compile(r"\d+(\.\d*)?")


class Judgement(NamedTuple):
    """A published triplet. Only the training files say where its words start."""

    aspect: str | None
    phrase: str
    polarity: str
    aspect_start: int | None = None
    phrase_start: int | None = None


Sentence = tuple[str, str, list[Judgement]]  # id, text, labels


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, (name, text, judgements) in enumerate(read_published(path), 1):
        with reporting(path, number, "sentence"):
            located = [_locate(text, judgement) for judgement in judgements]
            triplets = [triplet for triplet in located if triplet]
            notes.update([ABSENT] * (len(located) - len(triplets)))
            source = {"id": name, "domain": "dimabsa", "review": name.partition(":")[0]}
            record = as_given(Labelled(text, triplets, source), notes)
        yield record._replace(annotation=take_apart(text, record.annotation))


def read_published(path: Path) -> Iterator[Sentence]:
    """The labels as they stand in the files, none left out and no phrase taken apart."""
    return _read_training(path) if path.suffix.lower() == ".json" else _read_with_truth(path)


def _read_training(path: Path) -> Iterator[Sentence]:
    for number, row in enumerate(read_json_list(path), 1):
        with reporting(path, number, "sentence"):
            fields = ("Aspect", "Opinion", "Intensity", "AspectFromTo", "OpinionFromTo")
            if len({len(row[field]) for field in fields}) > 1:
                raise OpinionError(f"the lists {', '.join(fields)} differ in length")
            columns = zip(*(row[field] for field in fields), strict=True)
            sentence = row["ID"], row["Sentence"], [_judge(*column) for column in columns]
        yield sentence


def _read_with_truth(path: Path) -> Iterator[Sentence]:
    stem = path.stem.removesuffix("_truth")
    files = path.with_stem(stem), path.with_stem(f"{stem}_truth")
    texts, truth = map(_read_by_id, files)
    if unpaired := texts.keys() ^ truth.keys():
        raise OpinionError(f"{min(unpaired)} is in only one of {files[0]} and {files[1]}.")
    for name, (_, text) in texts.items():
        number, written = truth[name]
        with reporting(files[1], number):
            if _QUADRUPLE.sub("", written).strip():
                raise OpinionError("labels look like (汤,食物#品质,很好喝,6.5#6.0)")
            judgements = [_judge(*found) for found in _QUADRUPLE.findall(written)]
        yield name, text, judgements


def _read_by_id(path: Path) -> dict[str, tuple[int, str]]:
    rows: dict[str, tuple[int, str]] = {}
    for number, line in read_lines(path):
        if (match := _LINE.fullmatch(line.strip())) and match["id"].upper() != "ID":
            if match["id"] in rows:
                raise OpinionError(f"{path}, line {number}: {match['id']} is there twice")
            rows[match["id"]] = number, match["rest"]
    return rows


def _judge(aspect: str, phrase: str, intensity: str, *places: str) -> Judgement:
    valence = _first_number(intensity) - _NEUTRAL_VALENCE
    polarity = POSITIVE if valence > 0 else NEGATIVE if valence < 0 else NEUTRAL
    starts = (int(_first_number(place)) - 1 for place in places)
    return Judgement(None if aspect == _NO_ASPECT else aspect, phrase, polarity, *starts)


def _first_number(pair: str) -> float:
    if not (match := _NUMBER.match(pair)):
        raise OpinionError(f"{pair!r} should be two numbers, such as 6#5")
    return float(match[0])


def _locate(text: str, judgement: Judgement) -> Triplet | None:
    """Where the words stand several times, the two that are nearest to each other."""
    phrases = _find(text, judgement.phrase, judgement.phrase_start)
    if judgement.aspect is None:
        return Triplet(None, phrases[0], judgement.polarity) if phrases else None
    pairs = list(product(_find(text, judgement.aspect, judgement.aspect_start), phrases))
    if not pairs:
        return None
    aspect, phrase = min(pairs, key=_distance)
    return Triplet(aspect, phrase, judgement.polarity)


def _find(text: str, words: str, start: int | None) -> list[Range]:
    """A few of the published offsets are wrong."""
    if start is not None and start >= 0 and text.startswith(words, start):
        return [(start, start + len(words))]
    return [match.span() for match in re.finditer(re.escape(words), text)]


def _distance(pair: tuple[Range, Range]) -> tuple[bool, int]:
    left, right = sorted(pair)
    return right[0] < left[1], right[0] - left[1]
