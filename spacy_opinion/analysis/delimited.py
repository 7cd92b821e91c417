"""Finding the table in a CSV or TSV file: its separator, its header and its rows.

The header is the row that names the text column, so titles and export details may stand above it.
The standard library's reader is used because it gives the line of a malformed row.
"""

import csv
import gzip
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ..errors import OpinionError
from .columns import HEADER_ROWS_SEARCHED, Choice, rate_header

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str
    is_gzipped: bool

    def lines(self) -> Iterator[str]:
        """With their ends as they are, since offsets count them."""
        opener = gzip.open if self.is_gzipped else open
        try:
            with opener(self.path, "rt", encoding=self.encoding, newline="") as lines:
                yield next(lines, "").removeprefix("\ufeff")
                yield from lines
        except UnicodeError:
            raise OpinionError(
                f'{self.path} is not {self.encoding} text. Save it as UTF-8 (in Excel, "CSV '
                'UTF-8"), or name its encoding with --encoding, such as cp1252, utf-16 or gb18030.'
            ) from None
        except (LookupError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise OpinionError(f"Cannot read {self.path}: {error}") from None


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Sequence[str] = ()
    rows_above: int = 0
    quoted: bool = True
    spaced: bool = False  # a space follows each separator


def find_layouts(file: TextFile, text: Choice) -> list[Layout]:
    """The likeliest ways to read the file. There are several where the header is one cell."""
    rated = []
    for separator in _SEPARATORS:
        rows = _split(file, Layout(separator), strict=False)
        for number, (_, cells) in enumerate(islice(rows, HEADER_ROWS_SEARCHED)):
            if any(map(str.strip, cells)):
                spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
                layout = Layout(separator, rows_above=number, spaced=spaced)
                rated.append((rate_header(cells, number, text), layout))
    if not rated:
        raise OpinionError(f"{file.path} is empty.")
    best = max(rating for rating, _ in rated)
    layouts = [_with_header(file, layout) for rating, layout in rated if rating == best]
    # Many programs write TSV without quoting, so a cell may well start with a quotation mark.
    return layouts + [replace(each, quoted=False) for each in layouts if each.separator == "\t"]


def choose_layout(file: TextFile, layouts: Sequence[Layout], needed: int) -> Layout:
    """The first that fits every row, or else the likeliest, whose fault reading will name."""
    for layout in layouts if len(layouts) > 1 else ():
        try:
            deque(read_rows(file, layout, needed), maxlen=0)
        except OpinionError:
            continue
        return layout
    return layouts[0]


def read_rows(file: TextFile, layout: Layout, needed: int) -> Iterator[list[str]]:
    """The rows below the header, as wide as it. Only cells after the `needed` may be missing."""
    width = len(layout.header)
    for line, cells in islice(_split(file, layout, strict=True), layout.rows_above + 1, None):
        if len(cells) != width:
            if any(map(str.strip, cells if len(cells) < needed else cells[width:])):
                raise OpinionError(
                    f"{file.path}, line {line}: the header has {width} cells and this row has "
                    f"{len(cells)}. A cell that holds {layout.separator!r} or a line break must "
                    "be in double quotes."
                )
            cells = (cells + [""] * width)[:width]
        yield cells


def _with_header(file: TextFile, layout: Layout) -> Layout:
    _, header = next(islice(_split(file, layout, strict=False), layout.rows_above, None))
    return replace(layout, header=header)


def _split(file: TextFile, layout: Layout, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and its cells."""
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(
        file.lines(),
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
            f"{file.path}, line {line}: this row is not valid CSV ({error}). A quoted cell must "
            'end with a quotation mark, and any inside it must be doubled ("").'
        ) from None
