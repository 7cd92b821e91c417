"""The one place that reads input: a file or a data frame, as batches of text cells."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import OpinionError
from . import delimited
from .columns import Columns, TitleChoice, choose_columns, is_named_for, name_columns

SAMPLE = Path(__file__).with_name("sample_reviews.csv")
_ROWS_A_BATCH = 500


@dataclass(frozen=True)
class Reviews:
    """A table whose shape has been checked. `notes` say what is unusual in how it is read."""

    names: Sequence[str]
    columns: Columns
    n_rows: int
    read_rows: Callable[[], Iterable[Sequence[str | None]]]
    path: Path | None = None
    notes: Sequence[str] = ()

    def batches(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """The number of each batch's first row, counting from 1, and its rows."""
        rows, first_row = iter(self.read_rows()), 1
        schema = dict.fromkeys(self.names, pl.String)
        while batch := list(islice(rows, _ROWS_A_BATCH)):
            cells = {name: [row[at] or None for row in batch] for at, name in enumerate(schema)}
            try:
                table = pl.DataFrame(cells, schema)
            except UnicodeEncodeError as error:  # half an emoji, as cut-off JSON leaves
                raise OpinionError(f"The cell {error.object[:60]!r} is not valid text.") from None
            yield first_row, table
            first_row += len(batch)


def open_reviews(source: Any, text: str | None = None, title: TitleChoice = None) -> Reviews:
    """Check a path or a polars or pandas frame, and choose its columns."""
    if isinstance(source, str | os.PathLike):
        reviews = _open_file(Path(source), text, title)
    else:
        reviews = _open_frame(source, text, title)
    if not reviews.n_rows:
        raise OpinionError(f"{reviews.path or 'The data frame'} has no rows of reviews.")
    return reviews


def _open_file(path: Path, text: str | None, title: TitleChoice) -> Reviews:
    if not path.is_file():
        raise OpinionError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    if path.suffix.lower() not in _OPENERS:
        raise OpinionError(
            f"Cannot read {path}: its name must end in one of {', '.join(_OPENERS)}. "
            "Save it as CSV, or pass it to spacy_opinion.analyze as a data frame."
        )
    return _OPENERS[path.suffix.lower()](path, text, title)


def _open_table(path: Path, text: str | None, title: TitleChoice) -> Reviews:
    layouts = delimited.find_layouts(path, text)
    columns = choose_columns(layouts[0].header, text, title)
    names = name_columns(layouts[0].header)
    needed = names.index(columns.text) + 1
    layout, n_rows, width = delimited.check_rows(path, layouts, needed)
    notes = []
    if layout.rows_above:
        notes.append(f"The header is row {layout.rows_above + 1}; what is above it is left out.")
    if not layout.quoted:
        notes.append("Cells are not quoted as in CSV, so quotation marks are read as text.")
    return Reviews(
        names[: max(width, *(names.index(name) + 1 for name in columns.analysed))],
        columns,
        n_rows,
        lambda: delimited.read_rows(path, layout, needed),
        path,
        notes,
    )


def _open_text(path: Path, text: str | None, title: TitleChoice) -> Reviews:
    """One review a line, unless it is a table: Excel saves tab-separated files as .txt."""
    layout = delimited.find_layouts(path, text)[0]
    has_header = layout.rows_above == 0 or layout.separator == "\t"
    names_text = any(is_named_for(cell, "text", text) for cell in layout.header)
    if text or title or (has_header and names_text and len(layout.header) > 1):
        return _open_table(path, text, title)

    def read_rows() -> Iterator[list[str]]:
        return ([line.rstrip("\r\n")] for line in delimited.read_lines(path))

    n_rows = sum(1 for _ in read_rows())
    return Reviews(["text"], Columns("text"), n_rows, read_rows, path, ["Each line is one review."])


def _open_frame(frame: Any, text: str | None, title: TitleChoice) -> Reviews:
    pandas = sys.modules.get("pandas")  # whoever has such a frame has imported it
    if not isinstance(frame, (pl.DataFrame, pandas.DataFrame) if pandas else pl.DataFrame):
        raise OpinionError(
            f"analyze takes a path or a polars or pandas DataFrame, not {type(frame).__name__}."
        )

    def read_rows() -> Iterator[list[str | None]]:
        if isinstance(frame, pl.DataFrame):
            rows = frame.fill_nan(None).iter_rows()
        else:
            rows = frame.astype(object).where(frame.notna(), None).itertuples(False, None)
        return ([None if cell is None else str(cell) for cell in row] for row in rows)

    header = [str(name) for name in frame.columns]
    return Reviews(name_columns(header), choose_columns(header, text, title), len(frame), read_rows)


_OPENERS = {".csv": _open_table, ".tsv": _open_table, ".txt": _open_text}
