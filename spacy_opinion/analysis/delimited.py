"""Finding the table in a CSV or TSV file: its separator, its header and its rows.

The header is the row that names the text column, so titles and export details may stand above it.
"""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ..errors import OpinionError
from .columns import is_named_for

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED = 30
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Sequence[str] = ()
    rows_above: int = 0
    quoted: bool = True
    spaced: bool = False  # a space follows each separator


def read_lines(path: Path) -> Iterator[str]:
    # Line ends stay as they are, since offsets count them.
    with path.open(encoding="utf-8-sig", newline="") as lines:
        try:
            yield from lines
        except UnicodeDecodeError:
            raise OpinionError(
                f'{path} is not UTF-8 text. Save it again as UTF-8 (in Excel, "CSV UTF-8").'
            ) from None


def find_layouts(path: Path, text: str | None) -> list[Layout]:
    """The likeliest ways to read the file. There are several where the header is one cell."""
    scored = []
    for separator in _SEPARATORS:
        rows = _split(path, Layout(separator), strict=False)
        for number, (_, cells) in enumerate(islice(rows, _ROWS_SEARCHED)):
            if any(map(str.strip, cells)):
                names_text = any(is_named_for(cell, "text", text) for cell in cells)
                # Data frames are saved with the first header cell blank, so it is not counted.
                width = sum(bool(cell.strip()) for cell in cells[1:])
                spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
                layout = Layout(separator, rows_above=number, spaced=spaced)
                scored.append(((names_text, width if names_text else -number, width), layout))
    if not scored:
        raise OpinionError(f"{path} is empty.")
    best = max(score for score, _ in scored)
    likeliest = [layout for score, layout in scored if score == best]
    top = min(layout.rows_above for layout in likeliest)
    layouts = [_with_header(path, layout) for layout in likeliest if layout.rows_above == top]
    # Many programs write TSV without quoting, so a cell may well start with a quotation mark.
    return layouts + [replace(each, quoted=False) for each in layouts if each.separator == "\t"]


def check_rows(path: Path, layouts: Sequence[Layout], needed: int) -> tuple[Layout, int, int]:
    """The first layout that fits every row, the number of rows, and that of columns in use."""
    try:
        return layouts[0], *_measure(path, layouts[0], needed)
    except OpinionError:
        for layout in layouts[1:]:
            with suppress(OpinionError):
                return layout, *_measure(path, layout, needed)
        raise


def read_rows(path: Path, layout: Layout, needed: int) -> Iterator[list[str]]:
    """The rows below the header, as wide as it. Only cells after the `needed` may be missing."""
    width = len(layout.header)
    for line, cells in islice(_split(path, layout, strict=True), layout.rows_above + 1, None):
        if len(cells) != width:
            if any(map(str.strip, cells if len(cells) < needed else cells[width:])):
                raise OpinionError(
                    f"{path}, line {line}: the header has {width} cells and this row has "
                    f"{len(cells)}. A cell that holds {layout.separator!r} or a line break must "
                    "be in double quotes."
                )
            cells = (cells + [""] * width)[:width]
        yield cells


def _with_header(path: Path, layout: Layout) -> Layout:
    _, header = next(islice(_split(path, layout, strict=False), layout.rows_above, None))
    return replace(layout, header=header)


def _measure(path: Path, layout: Layout, needed: int) -> tuple[int, int]:
    n_rows, width = 0, _count_used(layout.header)
    for cells in read_rows(path, layout, needed):
        n_rows += 1
        width = max(width, _count_used(cells))
    return n_rows, width


def _count_used(cells: Sequence[str]) -> int:
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def _split(path: Path, layout: Layout, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and its cells."""
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(
        read_lines(path),
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        skipinitialspace=layout.spaced,
        strict=strict,  # or a stray quotation mark swallows the rows after it
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise OpinionError(
            f"{path}, line {line}: this row is not valid CSV ({error}). A quoted cell must end "
            'with a quotation mark, and any inside it must be doubled ("").'
        ) from None
