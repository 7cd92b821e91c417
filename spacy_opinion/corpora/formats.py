"""The formats of labelled files."""

from collections.abc import Iterator
from pathlib import Path

from . import jsonl
from .gold import Record


def read_records(path: Path) -> Iterator[Record]:
    return jsonl.read(path)
