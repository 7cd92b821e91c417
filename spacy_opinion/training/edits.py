"""Replacing parts of a text, and moving its labels along."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from ..records.annotation import Annotation

Edit = tuple[int, int, str]  # start, end, replacement; a list of them is sorted and disjoint


def edit_text(text: str, edits: Sequence[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def move_labels(annotation: Annotation, edits: Sequence[Edit]) -> Annotation:
    starts, shifts = [start for start, _, _ in edits], _shifts(edits)

    def move(row: Any) -> Any:
        start, end = (at + shifts[bisect_left(starts, at)] for at in (row.start, row.end))
        return row._replace(start=start, end=end)

    return annotation.with_spans(move)


def reverse(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that turn the edited text back into this one."""
    return [
        (start + shift, start + shift + len(new), text[start:end])
        for (start, end, new), shift in zip(edits, _shifts(edits), strict=False)
    ]


def _shifts(edits: Sequence[Edit]) -> list[int]:
    return [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
