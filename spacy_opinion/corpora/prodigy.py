"""Prodigy's `db-out` JSONL, from the `rel.manual` or `spans.manual` recipe."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from .gold import Notes, Record, make_record
from .lines import read_json_lines, reporting
from .named_spans import find_links, name_span


def read(path: Path, notes: Notes) -> Iterator[Record]:
    for number, task in read_json_lines(path):
        if task.get("answer", "accept") != "accept":
            notes["tasks left out: rejected or ignored"] += 1
            continue
        with reporting(path, number):
            record = _parse(task, notes)
        yield record


def _parse(task: dict[str, Any], notes: Notes) -> Record:
    entities = [name_span(s["start"], s["end"], s["label"]) for s in task.get("spans") or ()]
    places = {(span.start, span.end): place for place, span in enumerate(entities)}

    def find(end: dict[str, Any]) -> int:
        if (end["start"], end["end"]) not in places:
            words = task["text"][end["start"] : end["end"]]
            raise OpinionError(f"a relation leads to {words!r}, which is not a labelled span")
        return places[end["start"], end["end"]]

    relations = [(find(r["head_span"]), find(r["child_span"])) for r in task.get("relations") or ()]
    source = {"id": task.get("_input_hash"), **task, **(task.get("meta") or {})}
    return make_record(task["text"], entities, find_links(entities, relations, notes), source)
