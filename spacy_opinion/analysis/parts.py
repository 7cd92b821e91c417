"""The long pass: each batch's opinions, kept on disk so that an interrupted run can go on.

A part is named after all that decides its content, so a changed input or model never meets a
stale one.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import loky
import polars as pl
from spacy.language import Language

from ..errors import OpinionError
from ..files import replacing
from .extract import Batch, extract_opinions
from .pipeline import Recipe, digest_pipeline
from .reviews import Reviews
from .settings import Settings
from .workers import start_workers

_FORMAT_VERSION = 1
_CHARACTERS_A_PROCESS = 3_000_000  # fewer take less time than a process needs to start


class Part(NamedTuple):
    opinions: Path
    skipped: Path
    n_rows: int

    def write(self, batch: Batch) -> None:
        for path, table in (self.skipped, batch.skipped), (self.opinions, batch.opinions):
            with replacing(path) as scratch:
                write_quickly(table, scratch)


def write_quickly(table: pl.DataFrame, path: Path) -> None:
    """For files that last only as long as the run."""
    table.write_parquet(path, compression="lz4", statistics=False)


def make_parts(
    reviews: Reviews,
    nlp: Language,
    recipe: Recipe | None,
    settings: Settings,
    folder: Path,
    advance: Callable[[int], None],
) -> tuple[list[Part], int]:
    """The parts in the input's order, and how many rows an earlier run had done."""
    text, title = reviews.columns.text, reviews.columns.title
    run = _FORMAT_VERSION, recipe.digest if recipe else digest_pipeline(nlp), text, title
    parts, resumed = [], []

    def missing() -> Iterator[tuple[Part, tuple[pl.DataFrame, int]]]:
        for first_row, rows in reviews.batches():
            content = rows.hash_rows().to_numpy().tobytes()
            name = hashlib.sha256(f"{run, first_row, rows.schema}".encode() + content).hexdigest()
            part = Part(folder / f"{name}.parquet", folder / f"{name}.skipped", len(rows))
            parts.append(part)
            if part.opinions.exists():
                resumed.append(part.n_rows)
                advance(part.n_rows)
            else:
                yield part, (rows, first_row)

    extract = partial(extract_opinions, text=text, title=title or False)
    here = None if settings.scheduler else partial(extract, model=nlp)
    n_others = _count_processes(reviews, recipe, settings) - 1
    with start_workers(n_others, settings.scheduler) as workers:
        for part, batch in workers.map(missing(), partial(extract, model=recipe), here):
            part.write(batch)
            advance(part.n_rows)
    return parts, sum(resumed)


def _count_processes(reviews: Reviews, recipe: Recipe | None, settings: Settings) -> int:
    if recipe:
        worthwhile = 1 + int(reviews.facts["length"].sum()) // _CHARACTERS_A_PROCESS
        return settings.jobs or min(loky.cpu_count(), worthwhile)
    if settings.scheduler or (settings.jobs or 1) > 1:
        raise OpinionError(
            "Other processes load the pipeline themselves. Save it with nlp.to_disk, and give its "
            "folder as the model."
        )
    return 1
