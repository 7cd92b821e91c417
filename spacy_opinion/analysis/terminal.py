"""Progress and results in the terminal. Users' text is never read as markup or control codes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import polars as pl
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from ..records.annotation import NEGATIVE, NEUTRAL, POSITIVE
from .columns import rename_clashes
from .extract import SCHEMA, Batch
from .reviews import Reviews
from .summary import Summary

_NO_ASPECT = "(no aspect)"
_COLOURS = {POSITIVE: "green", NEGATIVE: "red", NEUTRAL: ""}


def say(message: str) -> None:
    console = Console()
    console.print(_literal(message, console), soft_wrap=True)


def show_choices(reviews: Reviews) -> None:
    text, title = reviews.columns.text, reviews.columns.title
    say(f"Text column: {text!r}. Title column: {'none' if title is None else repr(title)}.")
    for note in reviews.notes:
        say(note)
    others = [name for name in reviews.names if name not in reviews.columns.analysed]
    for name, new in rename_clashes(others, SCHEMA).items():
        say(f"The column {name!r} is called {new!r} in the output.")


@contextmanager
def showing_progress(n_rows: int) -> Iterator[Callable[[Batch], None]]:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        task = progress.add_task("Analysing", total=n_rows)
        yield lambda batch: progress.advance(task, batch.rows.total())


def show_summary(summary: Summary, top: int) -> None:
    aspects = summary.by_aspect()
    named = aspects.drop_nulls("aspect")
    if len(aspects):
        console = Console()
        unnamed = aspects.filter(pl.col("aspect").is_null())
        console.print(_tabulate(pl.concat([named.head(top), unnamed]), console))
    fates = ", ".join(f"{count:,} {fate}" for fate, count in summary.rows.items())
    shown = f" (the top {top:,} are shown)" if len(named) > top else ""
    say(f"Rows: {summary.rows.total():,} ({fates}).")
    say(f"Opinions: {aspects['opinions'].sum():,}. Aspects: {len(named):,}{shown}.")


def _tabulate(aspects: pl.DataFrame, console: Console) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Aspect", overflow="fold")
    for polarity, colour in _COLOURS.items():
        table.add_column(polarity.title(), justify="right", style=colour, overflow="fold")
    table.add_column("Praise", overflow="fold")
    table.add_column("Complaints", overflow="fold")
    for row in aspects.iter_rows(named=True):
        counts = (f"{row[polarity]:,}" for polarity in _COLOURS)
        words = (", ".join(row[name]) for name in ("praise", "complaints"))
        cells = row["aspect"] or _NO_ASPECT, *counts, *words
        table.add_row(*(_literal(cell, console) for cell in cells))
    return table


def _literal(text: str, console: Console) -> Text:
    printable = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return Text(printable.encode(console.encoding, "backslashreplace").decode(console.encoding))
