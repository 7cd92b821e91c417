"""Label Studio's JSON export of a project with `Labels` and `Relations`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import Aspect
from .gold import Entity, Notes, Record, make_record
from .lines import read_json_list, reporting
from .named_spans import find_links, name_span


def read(path: Path, notes: Notes) -> Iterator[Record]:
    tasks = read_json_list(path)
    if not all(isinstance(t, dict) and "data" in t for t in tasks):
        raise OpinionError(
            f"{path} is not a list of Label Studio tasks. Export those as JSON, not as JSON-MIN; "
            "other formats take one JSON object a line, not an array."
        )
    # An export is one long line, so the number of a task says more.
    for number, task in enumerate(tasks, 1):
        with reporting(path, number, "task"):
            results = _choose_annotation(task, notes)
            record = None if results is None else _parse(task, results, notes)
        if record:
            yield record


def _choose_annotation(task: dict[str, Any], notes: Notes) -> list[dict[str, Any]] | None:
    done = [each for each in task.get("annotations", ()) if not each.get("was_cancelled")]
    if not done:
        notes["tasks left out: skipped or not yet annotated"] += 1
        return None
    if len(done) > 1:
        notes["tasks annotated more than once: the ground truth or the latest was taken"] += 1
    return max(done, key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at", "")))["result"]


def _parse(task: dict[str, Any], results: list[dict[str, Any]], notes: Notes) -> Record:
    regions = [result for result in results if result["type"] == "labels"]
    arrows = [result for result in results if result["type"] == "relation"]
    if others := len(results) - len(regions) - len(arrows):
        notes["results left out: neither a span nor a relation"] += others
    text = _find_text(task["data"], regions)
    entities = [_parse_region(region["value"], text) for region in regions]
    places = {region.get("id"): place for place, region in enumerate(regions)}
    if any(arrow[end] not in places for arrow in arrows for end in ("from_id", "to_id")):
        raise OpinionError("a relation leads to a region that is not a labelled span")
    relations = [(places[arrow["from_id"]], places[arrow["to_id"]]) for arrow in arrows]
    source = {"id": task.get("id"), **task["data"]}
    return make_record(text, entities, find_links(entities, relations, notes), source)


def _find_text(data: dict[str, Any], regions: list[dict[str, Any]]) -> str:
    """The export does not say which field was shown, but its tag is mostly named after it."""
    names = [*(region.get("to_name") for region in regions[:1]), "text"]
    if len(data) == 1:
        names += data
    for name in names:
        if name in data:
            return data[name]
    raise OpinionError(f"cannot tell which of {', '.join(data)} was labelled; name it 'text'")


def _parse_region(value: dict[str, Any], text: str) -> Entity:
    start, end = value["start"], value["end"]
    # Label Studio escapes the line breaks in its copy of the words.
    if value.get("text", text[start:end]) not in (
        text[start:end],
        text[start:end].replace("\n", "\\n"),
    ):
        raise OpinionError(f"{start} to {end} holds {text[start:end]!r}, not {value['text']!r}")
    if not value["labels"]:
        raise OpinionError(f"the span {text[start:end]!r} has no label")
    span = name_span(start, end, " ".join(value["labels"]))
    if len(value["labels"]) > 1 and isinstance(span, Aspect):
        raise OpinionError(f"the span {text[start:end]!r} has several types: {value['labels']}")
    return span
