"""The whole job: read, extract, write and count."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import OpinionError
from .columns import Columns, TitleChoice
from .extract import Batch, Model, extract_opinions, load_pipeline
from .reviews import Reviews, open_reviews
from .spreadsheet import writing_csv
from .summary import Summary

OPINIONS_FILE = "opinions.csv"


@dataclass(frozen=True)
class Analysis:
    """What `analyze` found. `rows` counts the input's rows as "analysed" or "empty"."""

    opinions: pl.DataFrame
    aspects: pl.DataFrame
    rows: dict[str, int]
    columns: Columns


def analyze(
    source: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    text: str | None = None,
    title: TitleChoice = None,
    model: Model = None,
) -> Analysis:
    """Find the opinions in a CSV, TSV or text file, or in a polars or pandas DataFrame.

    output: a folder to write opinions.csv in.
    text, title: column names, recognised if left out. `title=False` analyses no title.
    model: a pipeline with an opinion component, or its name or path.
    """
    reviews = open_reviews(source, text, title)
    batches: list[Batch] = []
    summary = run(reviews, model, None if output is None else Path(output), batches.append)
    opinions = pl.concat(batch.opinions for batch in batches)
    return Analysis(opinions, summary.by_aspect(), dict(summary.rows), reviews.columns)


def run(
    reviews: Reviews, model: Model, output: Path | None, on_batch: Callable[[Batch], None]
) -> Summary:
    """Analyse the reviews a batch at a time, keeping only counts."""
    if output:
        _check_output(output, reviews.path)
    nlp, summary = load_pipeline(model), Summary()
    with ExitStack() as files:
        write = files.enter_context(writing_csv(output / OPINIONS_FILE)) if output else None
        for first_row, rows in reviews.batches():
            batch = extract_opinions(rows, nlp, reviews.columns, first_row)
            if write:
                write(batch.opinions)
            summary.add(batch)
            on_batch(batch)
    return summary


def _check_output(output: Path, source: Path | None) -> None:
    target = (output / OPINIONS_FILE).resolve()
    if output.exists() and not output.is_dir():
        raise OpinionError(f"The output must be a folder, and {output} is a file.")
    if target.is_dir():
        raise OpinionError(f"{target} is a folder. Choose another output folder.")
    if source and target.exists() and target.samefile(source):
        raise OpinionError(f"{target} is the input file. Choose another output folder.")
