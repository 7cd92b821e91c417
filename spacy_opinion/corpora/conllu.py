"""Words and their part-of-speech tags from a Universal Dependencies treebank."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from .lines import read_lines


def read_tagged(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Each sentence's words and treebank-specific tags (the XPOS column)."""
    lines = (line.strip() for _, line in read_lines(path))
    for _, block in groupby(lines, bool):
        # Comments, contractions ("1-2") and elided words ("1.1") have no plain number.
        rows = [row for line in block if (row := line.split("\t"))[0].isdigit()]
        if rows:
            yield [row[1] for row in rows], [row[4] for row in rows]
