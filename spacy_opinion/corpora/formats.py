"""The formats of labelled files, and how to tell them apart."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import OpinionError
from . import aste, inline, jsonl, label_studio, paper, prodigy
from .gold import Notes, Record
from .lines import read_json_lines, read_lines

READERS = {
    "jsonl": jsonl.read,
    "inline": inline.read,
    "paper": paper.read,
    "aste": aste.read,
    "prodigy": prodigy.read,
    "label-studio": label_studio.read,
}
_CHOICES = ", ".join(READERS)


def read_records(path: Path, notes: Notes, form: str | None = None) -> Iterator[Record]:
    """The file's records. `notes` counts whatever had to be left out or guessed."""
    form = (form or _recognise(path)).lower().replace("_", "-")
    if form not in READERS:
        raise OpinionError(f"There is no format {form!r}. Use one of {_CHOICES}.")
    return READERS[form](path, notes)


def _recognise(path: Path) -> str:
    first = next((line.strip() for _, line in read_lines(path) if line.strip()), None)
    if first is None:
        raise OpinionError(f"{path} is empty.")
    if re.match(r"\[\s*(\{|\]?$)", first):
        return "label-studio"
    if first.startswith("{"):
        for _, row in read_json_lines(path):
            ours = "opinions" in row or "aspects" in row
            if ours != ("spans" in row or "relations" in row):
                return "jsonl" if ours else "prodigy"
    else:
        # The first lines may be a title or an unlabelled sentence, which show no format.
        for _, line in read_lines(path):
            signs = {
                "aste": f"{aste.SEPARATOR}[" in line.replace(" ", ""),
                "inline": inline.MARKED_SPAN.search(line),
                "paper": line.strip() and all(map(paper.TAGGED_WORD.fullmatch, line.split())),
            }
            shown = [form for form, sign in signs.items() if sign]
            if len(shown) == 1:
                return shown[0]
    raise OpinionError(
        f"Cannot tell how {path} is labelled. Name its format with `spacy-opinion convert "
        f"--format`: {_CHOICES}."
    )
