"""report.html: the figures, quotes, script, style and chart library in one file."""

import json
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from string import Template
from typing import Any

import polars as pl
from plotly.offline import get_plotlyjs

from ...files import replacing
from . import statistics
from .changes import MONTHS_IN, TOPIC
from .figures import Figures, compute_figures
from .quotes import choose_quotes
from .table import DECIMALS

_MAX_BYTES = 9_500_000
_NAME_LENGTH = 120
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def write_report(
    path: Path,
    opinions: pl.LazyFrame,
    reviews: pl.LazyFrame,
    *,
    source: str,
    group_name: str | None,
    rows: dict[str, int],
    lang: str,
) -> None:
    """Write the page. `rows` counts the input's rows by fate; `lang` is the reviews' language."""
    figures = compute_figures(opinions, reviews)
    counts = opinions.select(opinions=pl.len(), rivals=pl.sum("rival")).collect().row(0, named=True)
    about = {
        "source": source[:_NAME_LENGTH],
        "groupName": group_name and group_name[:_NAME_LENGTH],
        "rows": rows,
        "lang": lang,
    }
    parts = {
        "style": _read("page.css"),
        "library": get_plotlyjs(),
        "script": _read("page.js"),
        "figures": _to_json(about | counts | _lay_out(figures)),
    }
    before, after = (
        Template(half).substitute(parts).encode(errors="replace")
        for half in _read("page.html").split("$quotes")
    )
    quotes = [_to_json(quote).encode() for quote in choose_quotes(figures, opinions)]
    room = _MAX_BYTES - len(before) - len(after)
    n_fitting = sum(size <= room for size in accumulate(len(quote) + 1 for quote in quotes))
    with replacing(path) as scratch:
        scratch.write_bytes(before + b",".join(quotes[:n_fitting]) + after)


def _lay_out(figures: Figures) -> dict[str, Any]:
    series = figures.trends.group_by("scope", *TOPIC, maintain_order=True).agg(pl.all())
    return {
        "minReviews": statistics.MIN_REVIEWS,
        "minMentions": statistics.MIN_MENTIONS,
        "unit": figures.unit,
        "unitMonths": MONTHS_IN[figures.unit],
        "groups": [name[:_NAME_LENGTH] for name in figures.groups],
        "groupCount": figures.n_groups,
        "scopes": _records(figures.scopes),
        "categories": _records(figures.categories),
        "compared": figures.compared,
        "trends": _records(series),
        "rising": _records(figures.rising),
        "differences": _records(figures.differences),
    }


def _records(table: pl.DataFrame) -> list[dict[str, Any]]:
    rounded = pl.element().round_sig_figs(4)
    return table.with_columns(
        pl.col(pl.Float64).round(DECIMALS), pl.col(pl.List(pl.Float64)).list.eval(rounded)
    ).to_dicts()


def _to_json(value: Any) -> str:
    # Without a "<", nothing in it can end the script element.
    return _ENCODER.encode(value).replace("<", "\\u003c")


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
