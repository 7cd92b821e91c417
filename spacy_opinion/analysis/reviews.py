"""A first reading of the whole input, so that a fault shows before the long work starts."""

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from ..errors import OpinionError
from .columns import Columns, rename_clashes
from .extract import RESERVED
from .source import FILE_COLUMN, Source
from .values import parse_dates, parse_ratings

_SHORTEST_COPY = 30  # characters; many people write "Great product, works well" on their own
_UNNAMED = r"^(column_\d+|Unnamed: \d+|__index_level_0__)$"  # mostly a saved index


class Reviews:
    """`facts` has, for each row: row, id, date, rating, group, product, length and is_duplicate."""

    def __init__(self, source: Source, day_first: bool | None) -> None:
        self.source, self.columns, self.notes = source, source.columns, list(source.notes)
        facts, shape, filled = [], pl.DataFrame(), set()
        has_words = False
        for rows in source.batches():
            texts = rows[self.columns.text].cast(pl.String)
            has_words = has_words or texts.str.contains(r"\p{L}").any()
            facts.append(_find_facts(rows, self.columns))
            shape = pl.concat([shape, rows.clear()], how="diagonal_relaxed")
            filled |= {cells.name for cells in rows if cells.count()}
        if not sum(map(len, facts)):
            raise OpinionError(f"There are no rows of reviews in {source.name}.")
        if self.columns.text in filled and not has_words:
            raise OpinionError(
                f"The column {self.columns.text!r} holds no words. Name the one with the reviews "
                f"with --text (text= in Python), among {', '.join(map(repr, shape.columns))}."
            )
        blank = set(shape.select(pl.col(_UNNAMED)).columns) - filled - {*self.columns.analysed}
        self._shape = shape.drop(blank)

        table = pl.concat(facts).with_row_index("row", 1).cast({"row": pl.Int64})
        # A short review is a copy only if its id says so.
        writer = pl.when(pl.col("length") < _SHORTEST_COPY).then(pl.col("id"))
        may_repeat = (pl.col("length") >= _SHORTEST_COPY) | writer.is_not_null()
        repeats = ~pl.struct("key", writer).is_first_distinct()
        self.facts = table.with_columns(
            self._parse(table["date"], partial(parse_dates, day_first=day_first)),
            self._parse(table["rating"], parse_ratings),
            *map(_spell_alike, ("group", "product")),
            is_duplicate=may_repeat & repeats & (pl.col("length") > 0),
        ).drop("key")
        carried = [name for name in self._shape.columns if name not in self.columns.analysed]
        for name, new in rename_clashes(carried, RESERVED).items():
            self.notes.append(f"The column {name!r} is called {new!r} in the output.")

    def batches(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """The number of each batch's first row, and its rows. Duplicates have lost their text."""
        first_row = 1
        for rows in self.source.batches():
            rows = pl.concat([self._shape, rows], how="diagonal_relaxed")[self._shape.columns]
            is_new = ~self.facts["is_duplicate"].slice(first_row - 1, len(rows))
            texts = (pl.when(is_new).then(rows[name]).alias(name) for name in self.columns.analysed)
            yield first_row, rows.with_columns(texts)
            first_row += len(rows)

    def without(self, skipped: pl.DataFrame) -> pl.LazyFrame:
        """What the categories and the report need of each analysed review."""
        kept = self.facts.join(skipped, "row", "anti", maintain_order="left")
        return kept.lazy().select("row", "date", "rating", "group", "product")

    def check_lengths(self, limit: int) -> None:
        for row, length in self.facts.filter(pl.col("length") > limit)["row", "length"].iter_rows():
            raise OpinionError(
                f"Row {row} has {length:,} characters, and the pipeline's max_length is {limit:,}. "
                "Split that review, or pass spacy_opinion.analyze a pipeline with a higher one."
            )

    def _parse(self, cells: pl.Series, parse: Callable[[pl.Series], pl.Series]) -> pl.Series:
        values = parse(cells).alias(cells.name)
        unread = cells.filter(values.is_null()).drop_nulls()
        if len(unread):
            self.notes.append(
                f"Rows whose {cells.name} cannot be read: {len(unread):,}, such as "
                f"{unread[0][:40]!r}. They are analysed without one."
            )
        return values


def _spell_alike(name: str) -> pl.Expr:
    """Names that differ only in letter case and spacing, as the first of them."""
    return pl.first(name).over(pl.col(name).str.to_lowercase().str.replace_all(r"\s+", " "))


def _find_facts(rows: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    def tidy(name: str | None) -> pl.Series:
        cells = rows[name] if name else pl.repeat(None, len(rows), eager=True)
        return cells.cast(pl.String).str.strip_chars().replace("", None)

    names = {*rows.select(pl.exclude(_UNNAMED)).columns} - {columns.id, FILE_COLUMN}
    compared = sorted(filter(None, {*names, columns.text, columns.title, columns.by}))
    lengths = [tidy(name).str.len_chars() for name in columns.analysed]
    return pl.DataFrame(
        {
            **{role: tidy(getattr(columns, role)) for role in ("id", "date", "rating", "product")},
            "group": tidy(columns.by),
            "length": pl.DataFrame(lengths).sum_horizontal().cast(pl.Int64),
            "key": pl.DataFrame([tidy(name) for name in compared]).hash_rows(),
        }
    )
