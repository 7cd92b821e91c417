"""CSV that Excel opens correctly, and in which nothing runs as a formula."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from ..files import replacing
from .columns import name_columns

_SIGN = "[-=+@－＝＋＠]"
_NUMBER = r"^\s*[-+][.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?%?\s*$"
# Where Excel expects semicolons, it starts a cell after each one and after each line break,
# whether or not they are inside our quotes.
_FORMULA = rf'(^[\s\x00]*|[;\t\r\n]"*)({_SIGN})'


@contextmanager
def writing_csv(path: Path) -> Iterator[Callable[[pl.DataFrame], None]]:
    """Yield a function that appends rows. The file appears when the block succeeds."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        is_first = True

        def append(rows: pl.DataFrame) -> None:
            nonlocal is_first
            header = name_columns(_defuse(pl.Series(rows.columns)).to_list())
            safe = {
                name: _defuse(cells) if cells.dtype == pl.String else cells
                for name, cells in zip(header, rows.iter_columns(), strict=True)
            }
            # Without the byte-order mark, Excel does not take the file for UTF-8.
            pl.DataFrame(safe).write_csv(file, include_bom=is_first, include_header=is_first)
            is_first = False

        yield append


def _defuse(cells: pl.Series) -> pl.Series:
    if not cells.str.contains(_FORMULA).any():
        return cells
    defused = cells.str.replace_all(_FORMULA, "${1}'${2}")
    return cells.zip_with(cells.str.contains(_NUMBER), defused)
