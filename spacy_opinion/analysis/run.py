"""The whole job: read, extract, file under categories and write."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

import polars as pl
from spacy.util import minibatch

from ..errors import OpinionError
from .categories import Categories, check_file, find_categories
from .columns import Columns
from .extract import CATEGORY_COLUMNS, EMPTY, FOREIGN, RESERVED, SCHEMA
from .outputs import REPORT, Outputs
from .parts import Part, make_parts, write_quickly
from .pipeline import prepare_pipeline
from .report.page import write_report
from .report.table import category_table
from .reviews import Reviews
from .settings import Settings
from .source import Source

ANALYSED, DUPLICATE = "analysed", "duplicate"
_PARTS_AT_ONCE = 10

_Frame = TypeVar("_Frame", pl.DataFrame, pl.LazyFrame)
# Called once the input has been checked. What it yields is told of each batch's number of rows.
Watcher = Callable[[Reviews], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Analysis(Generic[_Frame]):
    """What `analyze` found. docs/analysis.md describes each attribute."""

    opinions: _Frame
    categories: pl.DataFrame
    skipped: pl.DataFrame
    rows: dict[str, int]
    resumed: int
    columns: Columns
    notes: list[str]
    files: list[Path]


def analyze(
    source: Any, output: str | os.PathLike[str] | None = None, **settings: Any
) -> Analysis[pl.DataFrame]:
    """Find the opinions in a file or folder of reviews, or in a polars, pandas or Arrow table.

    output: a folder for the opinions, the categories and the report.
    text, title, id, date, rating, product: column names, recognised if left out. False for none.
    model: a pipeline with an opinion component, or its name or path.
    by, day_first, encoding, sheet, lang, categories, format, jobs, scheduler: as in the command.
    """
    with running(source, output, Settings(**settings), _watch_nothing) as result:
        return Analysis(**{**vars(result), "opinions": result.opinions.collect()})


@contextmanager
def running(
    given: Any, output: str | os.PathLike[str] | None, settings: Settings, watch: Watcher
) -> Iterator[Analysis[pl.LazyFrame]]:
    """Do the job. The opinions, which may not fit in memory, can be read inside the block."""
    grouping = None if settings.categories is None else Path(settings.categories)
    with TemporaryDirectory() if output is None else nullcontext(output) as folder:
        outputs = Outputs(Path(folder), settings.format, grouping)
        with outputs.working() as scratch:
            source = Source(given, settings, outputs.folder, scratch)
            outputs.check(source.files)
            reviews = Reviews(source, settings.day_first)
            nlp, recipe = prepare_pipeline(settings.model, settings.lang)
            lang = str(nlp.lang)
            reviews.check_lengths(nlp.max_length)
            if grouping:
                check_file(grouping, lang)

            with watch(reviews) as advance:
                parts, resumed = make_parts(reviews, nlp, recipe, settings, outputs.work, advance)
                skipped = _list_skipped(reviews, parts)
                rows = _count_rows(len(reviews.facts), skipped, lang)
                analysed = reviews.without(skipped)
                found = _scan([part.opinions for part in parts]).select(*SCHEMA)
                categories = find_categories(found, analysed, lang, grouping)
                opinions = _file_opinions(parts, categories, scratch)
                own = opinions.select(RESERVED)
                table, files = category_table(own, analysed), []
                if output is not None:
                    write_report(
                        scratch / REPORT,
                        own,
                        analysed,
                        source=source.name,
                        group_name=reviews.columns.by,
                        rows=rows,
                        lang=lang,
                    )
                    files = outputs.publish(scratch, opinions, table, skipped, categories)
            yield Analysis(
                opinions, table, skipped, rows, resumed, reviews.columns, reviews.notes, files
            )


def _list_skipped(reviews: Reviews, parts: list[Part]) -> pl.DataFrame:
    reason = pl.when("is_duplicate").then(pl.lit(DUPLICATE)).otherwise("reason").alias("reason")
    skipped = _scan([part.skipped for part in parts]).collect()
    return skipped.join(reviews.facts, "row").select("row", "id", reason, "language").sort("row")


def _count_rows(total: int, skipped: pl.DataFrame, lang: str) -> dict[str, int]:
    counts = {why: int((skipped["reason"] == why).sum()) for why in (EMPTY, DUPLICATE, FOREIGN)}
    if len(skipped) == total and counts[FOREIGN]:
        raise OpinionError(
            f"No review is in the pipeline's language, {lang!r}. Most seem to be in "
            f"{skipped['language'].drop_nulls().mode().min()!r}. Choose a pipeline with --lang or "
            "--model."
        )
    return {ANALYSED: total - len(skipped), **counts}


def _file_opinions(parts: list[Part], categories: Categories, folder: Path) -> pl.LazyFrame:
    """With their categories. A few parts at a time, so that memory stays bounded."""
    first = "row", "column", "category", "aspect", "opinion", "polarity"
    own = list(dict.fromkeys((*first, *SCHEMA, *CATEGORY_COLUMNS)))
    paths = []
    for some in minibatch(parts, _PARTS_AT_ONCE):
        paths.append(folder / some[0].opinions.name)
        opinions = _scan([part.opinions for part in some]).collect()
        filed = categories.assign(opinions.lazy().select(*SCHEMA)).select(own).collect()
        write_quickly(filed.hstack(opinions.drop(*SCHEMA)), paths[-1])
    return _scan(paths)


def _scan(paths: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)


def _watch_nothing(reviews: Reviews) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda n_rows: None)
