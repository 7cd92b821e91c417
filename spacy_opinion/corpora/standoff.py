"""Label files without text, joined again to the public text that they describe.

A line is a review. Each of its sentences is [id, byte offset, byte length, marks], and a mark is
`start-end:MARK`: character offsets into the sentence, and a mark of the inline form.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from .gold import Record
from .inline import parse_marks
from .lines import read_json_lines, reporting
from .public import PublicText


def read(path: Path, public: PublicText) -> Iterator[Record]:
    read_file = cache(lambda name: public.fetch_file(name).read_bytes())
    for number, review in read_json_lines(path):
        data = read_file(review["file"])
        for name, offset, length, marks in review["sentences"]:
            with reporting(path, number):
                text = data[offset : offset + length].decode("utf-8")
                record = parse(text, marks, {**review, "id": name})
            yield record


def parse(text: str, marks: str, source: Mapping[str, Any]) -> Record:
    return parse_marks(text, split_marks(marks), source)


def split_marks(marks: str) -> Iterator[tuple[int, int, str]]:
    for written in marks.split():
        where, mark = written.split(":")
        start, end = where.split("-")
        yield int(start), int(end), mark
