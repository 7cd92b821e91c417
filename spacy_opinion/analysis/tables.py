"""One file of any format, as a header and batches of rows."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from fastexcel import FastExcelError
from spacy.util import dict_to_dot, minibatch

from ..corpora.lines import reporting
from ..errors import OpinionError
from . import delimited
from .columns import HEADER_ROWS_SEARCHED, choose_columns, is_named_for, name_columns, rate_header
from .delimited import TextFile
from .frames import as_text, to_polars
from .settings import Settings

_ROWS_A_BATCH = 500
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Table:
    """The batches' columns are `name_columns(header)`. `notes` say what is unusual."""

    header: Sequence[str]
    batches: Callable[[], Iterable[pl.DataFrame]]
    notes: Sequence[str] = ()


def open_frame(frame: Any) -> Table:
    rows = to_polars(frame)
    return Table(rows.columns, lambda: rows.iter_slices(_ROWS_A_BATCH))


def open_file(path: Path, settings: Settings) -> Table:
    """Binary formats are known by their first bytes, and the others by the file's name."""
    with path.open("rb") as file:
        start = file.read(4)
    if not start:
        raise OpinionError(f"{path} is empty.")
    if start in _BINARY_OPENERS:
        try:
            return _BINARY_OPENERS[start](path, settings)
        except (FastExcelError, pl.exceptions.PolarsError) as error:
            raise OpinionError(f"Cannot read {path}: {error}") from None
    opener = _TEXT_OPENERS.get(_suffix(path))
    if opener is None:
        raise OpinionError(
            f"{path} is not CSV, TSV, Excel, JSON Lines, Parquet or text, or is not named as such."
        )
    return opener(TextFile(path, settings.encoding, start.startswith(_GZIP)), settings)


def is_named_as_table(path: Path) -> bool:
    return _suffix(path) in {*_TEXT_OPENERS, ".xlsx", ".xls", ".parquet"} - {""}


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _open_parquet(path: Path, settings: Settings) -> Table:
    rows = pl.scan_parquet(path, glob=False)
    return Table(
        rows.collect_schema().names(),
        lambda: map(to_polars, rows.collect_batches(chunk_size=_ROWS_A_BATCH)),
    )


def _open_workbook(path: Path, settings: Settings) -> Table:
    sheets = pl.read_excel(
        path.read_bytes(),
        sheet_id=0,  # all of them
        has_header=False,
        infer_schema_length=0,  # as text
        drop_empty_rows=False,
        raise_if_empty=False,
    )
    headers = {}
    for name, cells in sheets.items():
        top = enumerate(cells.head(HEADER_ROWS_SEARCHED).fill_null("").rows())
        rated = [(rate_header(row, number, settings.text), number, row) for number, row in top]
        if rated and (settings.sheet or name).casefold() == name.casefold():
            headers[name] = max(rated)
    fitting = [name for name, (rating, *_) in headers.items() if rating[0]] or list(headers)
    if len(fitting) != 1:
        names = ", ".join(map(repr, fitting or sheets))
        raise OpinionError(
            f"{path} has the sheets {names}. Name one that has reviews with --sheet."
        )
    _, rows_above, header = headers[fitting[0]]
    notes = [f"The sheet is {fitting[0]!r}."] if len(sheets) > 1 else []
    rows = sheets[fitting[0]].slice(rows_above + 1)
    return _from_rows(header, rows.iter_rows, notes + _note_header(rows_above))


def _open_delimited(file: TextFile, settings: Settings) -> Table:
    layouts = delimited.find_layouts(file, settings.text)
    header = layouts[0].header
    needed = name_columns(header).index(choose_columns(header, settings.columns).text) + 1
    layout = delimited.choose_layout(file, layouts, needed)
    notes = _note_header(layout.rows_above)
    if not layout.quoted:
        notes.append("Cells are not quoted as in CSV, so quotation marks are read as text.")
    return _from_rows(header, lambda: delimited.read_rows(file, layout, needed), notes)


def _open_json_lines(file: TextFile, settings: Settings) -> Table:
    def records() -> Iterator[dict[str, Any]]:
        for number, line in enumerate(file.lines(), 1):
            with reporting(file.path, number):
                if line.strip()[:1] not in "{":
                    raise OpinionError(
                        "JSON Lines has one {...} object on each line, and nothing else"
                    )
                record = json.loads(line.strip() or "{}", parse_constant=lambda _: None)
            yield dict_to_dot(record)

    header = list({key: None for record in records() for key in record})
    if not header:
        raise OpinionError(f"{file.path} is empty.")
    return _from_rows(header, lambda: (list(map(record.get, header)) for record in records()))


def _open_text(file: TextFile, settings: Settings) -> Table:
    """One review a line, unless it is a table: Excel saves tab-separated files as .txt."""
    layout = delimited.find_layouts(file, settings.text)[0]
    is_placed = layout.rows_above == 0 or (layout.separator == "\t" and len(layout.header) > 1)
    names_text = any(is_named_for(cell, "text", settings.text) for cell in layout.header)
    if any(settings.columns.values()) or (is_placed and names_text):
        return _open_delimited(file, settings)
    notes = ["Each line is one review."]
    return _from_rows(["text"], lambda: ([line.rstrip("\r\n")] for line in file.lines()), notes)


def _open_unnamed(file: TextFile, settings: Settings) -> Table:
    """Standard input, whose format no name tells."""
    lines = [line.strip() for line in islice(file.lines(), HEADER_ROWS_SEARCHED)]
    if "".join(lines).startswith(("{", "[{")):
        return _open_json_lines(file, settings)
    header = delimited.find_layouts(file, settings.text)[0].header
    # Prose has a space after its commas.
    is_table = len(header) > 1 and not any(cell.startswith(" ") for cell in header)
    return (_open_delimited if is_table else _open_text)(file, settings)


def _from_rows(
    header: Sequence[str], rows: Callable[[], Iterable[Sequence[Any]]], notes: Sequence[str] = ()
) -> Table:
    def batches() -> Iterator[pl.DataFrame]:
        for batch in minibatch(rows(), _ROWS_A_BATCH):
            columns = map(as_text, zip(*batch, strict=True))
            yield pl.DataFrame(dict(zip(name_columns(header), columns, strict=True)))

    return Table(header, batches, notes)


def _note_header(rows_above: int) -> list[str]:
    note = f"The header is row {rows_above + 1}; what is above it is left out."
    return [note] if rows_above else []


_BINARY_OPENERS = {
    b"PAR1": _open_parquet,
    b"PK\x03\x04": _open_workbook,
    b"\xd0\xcf\x11\xe0": _open_workbook,
}
_TEXT_OPENERS = {
    **dict.fromkeys((".csv", ".tsv"), _open_delimited),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _open_json_lines),
    ".txt": _open_text,
    "": _open_unnamed,
}
