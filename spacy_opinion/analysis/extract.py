"""From a batch of rows to a batch of opinions. Batches share nothing but the pipeline."""

import os
import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import polars as pl
from spacy.language import Language
from spacy.util import minibatch

from ..lang.markup import CleanText, clean
from ..models.sentences import sentence_offsets
from ..models.words import WordReader
from ..records.extensions import opinion_fields
from ..records.sentence_labels import Offsets
from ..records.store import Tables, read_tables
from .columns import Choice, choose_columns, rename_clashes
from .frames import to_polars
from .language import find_foreign_language
from .pipeline import Model, Recipe, find_key

EMPTY, FOREIGN = "empty", "in another language"
LIST_SEPARATOR = " | "
SCHEMA = {
    "row": pl.Int64,
    "column": pl.String,
    "aspect": pl.String,
    "opinion": pl.String,
    "polarity": pl.String,
    "score": pl.Float64,
    "confidence": pl.Float64,
    "sentence": pl.String,
    "aspect_type": pl.String,
    "prior_polarity": pl.String,
    "explicit": pl.Boolean,
    "negations": pl.String,
    "intensifiers": pl.String,
    "intensifier_effects": pl.String,
    "aspect_start": pl.Int64,
    "aspect_end": pl.Int64,
    "opinion_start": pl.Int64,
    "opinion_end": pl.Int64,
    "sentence_start": pl.Int64,
}
CATEGORY_COLUMNS = "category", "inferred", "rival"  # added once every review has been read
RESERVED = *SCHEMA, *CATEGORY_COLUMNS
SKIPPED_SCHEMA = {"row": pl.Int64, "reason": pl.String, "language": pl.String}

_CELLS_AT_ONCE = 64
_join = LIST_SEPARATOR.join
_read_words = WordReader()
_ONE_THREAD = threading.Lock()  # pipelines keep caches, and a cluster's workers run threads


class Batch(NamedTuple):
    opinions: pl.DataFrame  # SCHEMA's columns, and then the input's that were not analysed
    skipped: pl.DataFrame  # the rows that are empty or in another language


class _Cell(NamedTuple):
    row: int
    column: str
    content: CleanText


class _Words:
    """Stands in for a Span, which takes several times as long to make."""

    __slots__ = "end", "label_", "start", "text"

    def __init__(self, cell: str, start: int, end: int, label: str = "") -> None:
        self.text, self.start, self.end, self.label_ = cell[start:end], start, end, label


def extract_opinions(
    rows: Any,
    first_row: int = 1,
    *,
    text: str | None = None,
    title: Choice = None,
    model: Model | Recipe = None,
    lang: str | None = None,
) -> Batch:
    """The opinions in a polars, pandas or Arrow table, whose rows count from `first_row`.

    The settings are those of `analyze`. A process loads the pipeline once and keeps it.
    """
    table = to_polars(rows)
    others: dict[str, Choice] = dict.fromkeys(("id", "date", "rating", "product"), False)
    names = choose_columns(table.columns, {"text": text, "title": title, **others}).analysed
    if not isinstance(model, Language | Recipe):
        model = Recipe(None if model is None else os.fspath(model), lang)
    with _ONE_THREAD:
        nlp = model.load() if isinstance(model, Recipe) else model
        cells, skipped = _read_cells(table[names].cast(pl.String), first_row, nlp)
        fields = list(zip(*_describe_all(cells, nlp), strict=True))
    opinions = pl.DataFrame(fields, SCHEMA, orient="col").with_columns(pl.col(pl.Float64).round(3))
    carried = [table[name] for name in table.columns if name not in names]
    renamed = rename_clashes([column.name for column in carried], RESERVED)
    positions = opinions["row"] - first_row
    return Batch(
        opinions.hstack(
            [column.gather(positions) for column in pl.DataFrame(carried).rename(renamed)]
        ),
        pl.DataFrame(skipped, SKIPPED_SCHEMA, orient="row"),
    )


def _read_cells(
    table: pl.DataFrame, first_row: int, nlp: Language
) -> tuple[list[_Cell], list[tuple[int, str, str | None]]]:
    cells: list[_Cell] = []
    skipped: list[tuple[int, str, str | None]] = []
    for row, values in enumerate(table.iter_rows(named=True), first_row):
        review = [_Cell(row, name, clean(raw or "")) for name, raw in values.items()]
        review = [cell for cell in review if cell.content.text.strip()]
        if not review:
            skipped.append((row, EMPTY, None))
        elif language := find_foreign_language(" ".join(c.content.text for c in review), nlp):
            skipped.append((row, FOREIGN, language))
        else:
            cells += review
    return cells, skipped


def _describe_all(cells: Sequence[_Cell], nlp: Language) -> Iterator[tuple[Any, ...]]:
    key = find_key(nlp)
    docs = nlp.pipe(cell.content.text for cell in cells)
    for pairs in minibatch(zip(cells, docs, strict=True), _CELLS_AT_ONCE):
        sentences = sentence_offsets(_read_words([doc for _, doc in pairs]))
        for (cell, doc), offsets in zip(pairs, sentences, strict=True):
            yield from _describe(cell, read_tables(doc, key), offsets)


def _describe(
    cell: _Cell, tables: Tables, sentences: Sequence[Offsets]
) -> Iterator[tuple[Any, ...]]:
    """Each opinion's values, in SCHEMA's order."""
    row, column, content = cell
    text, raw = content.text, content.raw
    has_markup = text != raw
    openings = [start for start, _ in sentences]
    for fields in opinion_fields(tables, partial(_Words, text)):
        span, aspect, polarity, prior, negations, intensifiers, explicit, score, confidence = fields
        first, last = start, end = span.start, span.end
        about = label = about_start = about_end = None
        if aspect:
            about, label = aspect.text, aspect.label_
            about_start, about_end = aspect.start, aspect.end
            first, last = min(first, about_start), max(last, about_end)
        first = min(first, openings[bisect_right(openings, first) - 1])
        last = max(last, sentences[bisect_right(openings, last - 1) - 1][1])
        if has_markup:
            start, end = content.raw_offsets(start, end)
            first, last = content.raw_offsets(first, last)
            if aspect:
                about_start, about_end = content.raw_offsets(aspect.start, aspect.end)
        yield (
            row,
            column,
            about,
            span.text,
            polarity,
            score,
            confidence,
            raw[first:last],
            label,
            prior,
            explicit,
            _join(cue.text for cue in negations) if negations else None,
            _join(cue.text for cue in intensifiers) if intensifiers else None,
            _join(cue.label_ for cue in intensifiers) if intensifiers else None,
            about_start,
            about_end,
            start,
            end,
            first,
        )
