"""Users' tables as polars frames, with only the kinds of column that every output can hold."""

import json
import sys
from collections.abc import Iterable
from typing import Any

import polars as pl

from ..errors import OpinionError
from .columns import name_columns


def to_polars(table: Any) -> pl.DataFrame:
    """Numbers, dates and truth values keep their types, and all else becomes text."""
    pandas = sys.modules.get("pandas")  # whoever has such a frame has imported it
    if hasattr(table, "to_frame"):  # one column
        table = table.to_frame()
    if pandas and isinstance(table, pandas.DataFrame):
        header, columns = table.columns, [_from_pandas(cells) for _, cells in table.items()]
    elif hasattr(table, "__arrow_c_stream__"):
        frame = pl.DataFrame(table)
        header, columns = frame.columns, [_flatten(cells) for cells in frame]
    else:
        raise OpinionError(
            f"Give a path or a polars, pandas or Arrow table, not {type(table).__name__}."
        )
    names = name_columns([str(name) for name in header])
    return pl.DataFrame(dict(zip(names, columns, strict=True))).fill_nan(None)


def as_text(cells: Iterable[Any]) -> pl.Series:
    """Lists and records become JSON, and blank cells null."""
    try:
        return pl.Series([_spell(cell) or None for cell in cells], dtype=pl.String)
    except UnicodeError as error:  # half an emoji, as cut-off JSON leaves
        raise OpinionError(f"The cell {error.object[:60]!r} is not valid text.") from None  # type: ignore[attr-defined]


def _spell(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def _flatten(cells: pl.Series) -> pl.Series:
    kind = cells.dtype
    is_plain = kind.is_numeric() or kind in (pl.String, pl.Boolean, pl.Date, pl.Datetime)
    return cells if is_plain else as_text(cells.to_list())


def _from_pandas(cells: Any) -> pl.Series:
    # polars' own conversion needs pyarrow, and refuses columns of mixed values.
    values = cells.to_numpy()
    if values.dtype.kind in "biuf":
        return pl.Series(values)
    if values.dtype.kind == "M":
        return pl.Series(values.astype("datetime64[us]"))
    return as_text(cells.astype(object).where(cells.notna(), None))
