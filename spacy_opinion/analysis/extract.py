"""From a batch of rows to a batch of opinions. Batches share nothing but the pipeline."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
import spacy
from spacy.language import Language
from spacy.tokens import Span

from ..errors import OpinionError
from ..lang.markup import CleanText, clean
from ..pipes.tagger import Tagger
from ..records.extensions import get_opinions
from ..records.opinion import Opinion
from ..records.store import DEFAULT_KEY
from .columns import Columns, rename_clashes

Model = Language | str | os.PathLike[str] | None

ANALYSED, EMPTY = "analysed", "empty"
LIST_SEPARATOR = " | "
SCHEMA = {
    "row": pl.Int64,
    "column": pl.String,
    "aspect": pl.String,
    "opinion": pl.String,
    "polarity": pl.String,
    "score": pl.Float64,
    "confidence": pl.Float64,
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
}


class Batch(NamedTuple):
    opinions: pl.DataFrame
    rows: Counter[str]  # how many input rows met each fate


class _Cell(NamedTuple):
    row: int
    column: str
    content: CleanText


def load_pipeline(model: Model) -> Language:
    """The pipeline given or named, or else the bundled English one."""
    if model is None:
        nlp = spacy.blank("en")
        nlp.add_pipe("opinion_crf")
        return nlp
    if isinstance(model, Language):
        return model
    try:
        return spacy.load(os.fspath(model))
    except (OSError, ValueError) as error:
        raise OpinionError(f"Cannot load the pipeline {model}: {error}") from None


def extract_opinions(
    rows: pl.DataFrame, nlp: Language, columns: Columns, first_row: int = 1
) -> Batch:
    """One row for each opinion: SCHEMA's columns, and then those that were not analysed."""
    key = _find_key(nlp)
    cells = list(_read_cells(rows, columns, first_row, nlp.max_length))
    docs = nlp.pipe(cell.content.text for cell in cells)
    records = [
        _describe(opinion, cell)
        for cell, doc in zip(cells, docs, strict=True)
        for opinion in get_opinions(doc, key)
    ]
    fields = list(zip(*records, strict=True))  # polars reads columns faster than rows
    opinions = pl.DataFrame(fields, SCHEMA, orient="col").with_columns(pl.col(pl.Float64).round(3))
    others = {name: rows[name] for name in rows.columns if name not in columns.analysed}
    renamed, positions = rename_clashes(others, SCHEMA), opinions["row"] - first_row
    carried = [
        values.gather(positions).alias(renamed.get(name, name)) for name, values in others.items()
    ]
    n_analysed = len({cell.row for cell in cells})
    fates = Counter({ANALYSED: n_analysed, EMPTY: len(rows) - n_analysed})
    return Batch(opinions.hstack(carried), fates)


def _find_key(nlp: Language) -> str:
    keys = [pipe.cfg["key"] for _, pipe in nlp.pipeline if isinstance(pipe, Tagger)]
    if not keys:
        raise OpinionError(
            f"This pipeline has no component that finds opinions (it has {nlp.pipe_names}). "
            'Add one with nlp.add_pipe("opinion_crf"), or name no model to use the bundled one.'
        )
    return DEFAULT_KEY if DEFAULT_KEY in keys else keys[-1]


def _read_cells(
    rows: pl.DataFrame, columns: Columns, first_row: int, max_length: int
) -> Iterator[_Cell]:
    names = columns.analysed
    table = zip(*(rows[name].to_list() for name in names), strict=True)
    for row, cells in enumerate(table, first_row):
        for name, raw in zip(names, cells, strict=True):
            content = clean(raw or "")
            if len(content.text) > max_length:
                raise OpinionError(
                    f"Row {row}, column {name!r} has {len(content.text):,} characters, and the "
                    f"pipeline's max_length is {max_length:,}. Split that review, or pass "
                    "spacy_opinion.analyze a pipeline with a higher nlp.max_length."
                )
            if content.text.strip():
                yield _Cell(row, name, content)


def _describe(opinion: Opinion, cell: _Cell) -> tuple[Any, ...]:
    """The opinion's values, in SCHEMA's order."""
    content, aspect, intensifiers = cell.content, opinion.aspect, opinion.intensifiers
    words, start, end = _locate(opinion.span, content)
    about, about_start, about_end = (None,) * 3 if aspect is None else _locate(aspect, content)
    return (
        cell.row,
        cell.column,
        about,
        words,
        opinion.polarity,
        opinion.score,
        opinion.confidence,
        None if aspect is None else aspect.label_,
        opinion.prior_polarity,
        opinion.explicit,
        _join(opinion.negations, content) if opinion.negations else None,
        _join(intensifiers, content) if intensifiers else None,
        LIST_SEPARATOR.join(span.label_ for span in intensifiers) if intensifiers else None,
        about_start,
        about_end,
        start,
        end,
    )


def _locate(span: Span, content: CleanText) -> tuple[str, int, int]:
    """The span's words, and its offsets in the original cell. Slicing is faster than Span.text."""
    start, end = span.start_char, span.end_char
    if content.text == content.raw:
        return content.text[start:end], start, end
    return content.text[start:end], *content.raw_offsets(start, end)


def _join(spans: tuple[Span, ...], content: CleanText) -> str:
    return LIST_SEPARATOR.join(_locate(span, content)[0] for span in spans)
