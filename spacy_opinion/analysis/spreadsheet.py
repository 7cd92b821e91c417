"""CSV that Excel opens correctly, and in which nothing runs as a formula."""

from pathlib import Path

import polars as pl

from .columns import name_columns

_SIGN = "[-=+@－＝＋＠]"
_NUMBER = r"^\s*[-+][.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?%?\s*$"
# Where Excel expects semicolons, it starts a cell after each one and after each line break,
# whether or not they are inside our quotes.
_FORMULA = rf'(^[\s\x00]*|[;\t\r\n]"*)({_SIGN})'


def write_csv(table: pl.LazyFrame, path: Path) -> None:
    names = table.collect_schema().names()
    header = pl.select(_defuse(pl.lit(pl.Series(names)))).to_series().to_list()
    safe = table.with_columns(_defuse(pl.col(pl.String)))
    renamed = dict(zip(names, name_columns(header), strict=True))
    safe.rename(renamed).sink_csv(path, include_bom=True)  # or Excel does not take it for UTF-8


def _defuse(cells: pl.Expr) -> pl.Expr:
    defused = cells.str.replace_all(_FORMULA, "${1}'${2}")
    return pl.when(cells.str.contains(_NUMBER)).then(cells).otherwise(defused)
