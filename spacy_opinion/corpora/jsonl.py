"""Labelled JSONL: a text on each line, with character offsets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import Aspect, Intensifier, Verdict
from .gold import Entity, Notes, Record, check_polarity, make_record
from .lines import read_json_lines, reporting


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, row in read_json_lines(path):
        with reporting(path, number):
            record = _parse(row)
        yield record


def _parse(row: dict[str, Any]) -> Record:
    aspects = [Aspect(a["start"], a["end"], a.get("type") or "") for a in row["aspects"]]
    entities: list[Entity] = [*aspects]
    links = []
    for opinion in row["opinions"]:
        links += [(len(entities), aspect) for aspect in opinion["aspects"]]
        entities.append(_parse_verdict(opinion))
    entities += [
        Intensifier(i["start"], i["end"], i["effect"]) for i in row.get("intensifiers", ())
    ]
    return make_record(row["text"], entities, links, row)


def _parse_verdict(opinion: dict[str, Any]) -> Verdict:
    negated = opinion.get("negated", False)
    prior = opinion["prior" if negated or "prior" in opinion else "polarity"]
    verdict = Verdict(
        opinion["start"],
        opinion["end"],
        check_polarity(prior),
        opinion.get("explicit", True),
        negated,
    )
    if check_polarity(opinion.get("polarity", verdict.polarity)) != verdict.polarity:
        raise OpinionError(
            f"the polarity {opinion['polarity']!r} contradicts prior {prior!r} with negated "
            f"{str(negated).lower()}"
        )
    return verdict
