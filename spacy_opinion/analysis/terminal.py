"""Progress and results in the terminal. Users' text is never read as markup or control codes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import polars as pl
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from .extract import FOREIGN, LIST_SEPARATOR
from .reviews import Reviews
from .run import ANALYSED, Analysis
from .workers import RESUME


def say(message: str) -> None:
    console = Console()
    console.print(_literal(message, console), soft_wrap=True)


@contextmanager
def watching(reviews: Reviews) -> Iterator[Callable[[int], None]]:
    """Say how the input is read, and show a progress bar."""
    chosen = asdict(reviews.columns)
    if chosen["by"] == chosen["product"]:
        del chosen["by"]
    roles = (f"{role} {'none' if name is None else repr(name)}" for role, name in chosen.items())
    for line in f"Reading {reviews.source.name}.", f"Columns: {', '.join(roles)}.", *reviews.notes:
        say(line)
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        task = progress.add_task("Analysing", total=len(reviews.facts))

        def advance(n_rows: int) -> None:
            progress.advance(task, n_rows)
            if progress.finished:
                progress.update(task, description="Grouping and writing")

        try:
            yield advance
        except KeyboardInterrupt:
            say(f"Interrupted. {RESUME}")
            raise


def show_summary(result: Analysis[pl.LazyFrame], top: int) -> None:
    categories, rows = result.categories, result.rows
    if len(categories):
        console = Console()
        console.print(_tabulate(categories.head(top), console))
    if first := categories.drop_nulls("priority").sort("priority")["category"][:3].to_list():
        say(f"Fix first: {', then '.join(first)}.")
    fates = ", ".join(f"{count:,} {fate}" for fate, count in rows.items())
    say(f"Rows: {sum(rows.values()):,} ({fates}).")
    if result.resumed:
        say(f"An interrupted run had done {result.resumed:,} of them.")
    if rows[FOREIGN] > rows[ANALYSED]:
        say("Most reviews are in another language. Choose a pipeline with --lang or --model.")
    shown = f" (the top {top:,} are shown)" if len(categories) > top else ""
    n_opinions = result.opinions.select(pl.len()).collect().item()
    say(f"Opinions: {n_opinions:,}. Categories: {len(categories):,}{shown}.")
    if result.files:
        say(f"Wrote {', '.join(path.name for path in result.files)} in {result.files[0].parent}")


def _tabulate(categories: pl.DataFrame, console: Console) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
        caption="Percentages are of all analysed reviews.",
        caption_justify="left",
    )
    table.add_column("Category", overflow="fold")
    for heading, colour in ("Praised", "green"), ("Criticised", "red"):
        table.add_column(heading, justify="right", style=colour, overflow="fold")
    for heading in "Praise", "Complaints":
        table.add_column(heading, overflow="fold")
    for row in categories.iter_rows(named=True):
        shares = (f"{row[f'{side}_share']:.1%}" for side in ("praised", "criticised"))
        lists = ((row[name] or "").split(LIST_SEPARATOR) for name in ("praise", "complaints"))
        cells = row["category"], *shares, *(", ".join(words[:2]) for words in lists)
        table.add_row(*(_literal(cell, console) for cell in cells))
    return table


def _literal(text: str, console: Console) -> Text:
    printable = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return Text(printable.encode(console.encoding, "backslashreplace").decode(console.encoding))
