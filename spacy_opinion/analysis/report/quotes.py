"""A sample of highlighted quotes in which every figure on the page finds its own."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from ...lang.markup import clean
from ...records.annotation import NEGATIVE, NEUTRAL
from ..extract import LIST_SEPARATOR
from .changes import ANY_WORDS, TOPIC
from .figures import Figures, category_topics
from .table import EVERYTHING

ASPECT, OPINION = "a", "o"

_MAX_QUOTES = 12_000
_CONTEXT = 160  # characters kept in each piece of a long sentence


def choose_quotes(figures: Figures, opinions: pl.LazyFrame) -> Iterator[list[Any]]:
    """The quotes, the most needed first, each with its fields in the order that page.js reads."""
    chosen = (
        _share_out(figures)
        .join(figures.verdicts, on="id", maintain_order="left")
        .join(figures.reviews, on="row", maintain_order="left")
        .with_columns((pl.col("clarity") * 100).cast(pl.Int32))
    )
    sentences = (
        opinions.with_row_index("id")
        .filter(pl.col("id").is_in(chosen["id"].implode()))
        .select(
            *("id", "inferred", "sentence", "negations"),
            pl.col("aspect_start", "aspect_end", "opinion_start", "opinion_end")
            - pl.col("sentence_start"),
        )
        .collect(engine="streaming")
    )
    facts = "category", "polarity", "words", "group", "month", "rating", "row", "clarity"
    rows = chosen.select("id", *facts).join(sentences, on="id", maintain_order="left")
    for *fields, sentence, negations, a0, a1, o0, o1 in rows.drop("id").iter_rows():
        marks = [(o0, o1, OPINION), *_find_negations(sentence, negations, o0)]
        yield [*fields, *_cut(sentence, marks if a0 is None else [*marks, (a0, a1, ASPECT)])]


def _share_out(figures: Figures) -> pl.DataFrame:
    """Deal quotes in rounds: one for every figure, and only then more for the main figures."""
    keys, month = ["scope", *TOPIC], pl.col("month")
    mentions, topics = figures.mentions.lazy(), category_topics(figures.categories)
    rising = mentions.join(figures.rising.lazy(), on=keys, maintain_order="left")

    def behind(cells: pl.DataFrame, *more: str) -> pl.LazyFrame:
        return mentions.join(cells.lazy(), on=[*keys, *more], how="semi", maintain_order="left")

    def deal(candidates: pl.LazyFrame, cell: list[Any], a_round: int | pl.Expr) -> pl.DataFrame:
        turn = pl.int_range(pl.len()).over(cell)
        return candidates.select("id", round=turn / a_round).collect()

    complains, is_whole = pl.col("polarity") == NEGATIVE, pl.col("scope") == EVERYTHING
    elsewhere = behind(figures.differences.with_columns(scope=EVERYTHING)).drop_nulls("group")
    wordings = mentions.filter(is_whole, pl.col("words") != ANY_WORDS)
    dealt = [
        deal(behind(topics.filter(is_whole)), keys, pl.when(complains).then(40).otherwise(10)),
        deal(rising.filter(month >= pl.col("start")), [*keys, month >= pl.col("since")], 5),
        deal(behind(figures.differences), keys, 5),
        deal(elsewhere.unique([*keys, "group"], keep="first", maintain_order=True), keys, 5),
        deal(behind(topics.filter(~is_whole)), keys, pl.when(complains).then(3).otherwise(1)),
        deal(behind(figures.trends, "period"), [*keys, "period"], 1),
        # For the search, each wording of a complaint.
        deal(wordings, keys, 1).with_columns(pl.col("round") + 1),
    ]
    spare = figures.verdicts.filter(pl.col("polarity") != NEUTRAL).head(_MAX_QUOTES)
    ordered = pl.concat(dealt).sort("round", maintain_order=True)
    ids = pl.concat([ordered.select("id"), spare.select("id")])
    return ids.unique(maintain_order=True).head(_MAX_QUOTES)


def _find_negations(sentence: str, cues: str | None, opinion: int) -> list[tuple[int, int, str]]:
    """The table has no offsets for cues, so each is taken to be the last before the opinion."""
    spans = (
        (sentence.rfind(cue, 0, opinion), len(cue))
        for cue in (cues.split(LIST_SEPARATOR) if cues else ())
    )
    return [(start, start + length, OPINION) for start, length in spans]


def _cut(sentence: str, marks: list[tuple[int, int, str]]) -> tuple[list[str], str]:
    """Pieces that are in turn plain and marked, and a letter for each marked one."""
    pieces: list[str] = []
    kinds, reached = "", 0
    for start, end, kind in sorted(marks):
        if reached <= start < len(sentence):
            pieces += sentence[reached:start], sentence[start:end]
            kinds, reached = kinds + kind, end
    pieces.append(sentence[reached:])
    if re.search("[<&]", sentence):
        pieces = [clean(piece).text for piece in pieces]
    if len(sentence) > _CONTEXT:
        last = len(pieces) - 1
        pieces = [_shorten(piece, i > 0, i < last) for i, piece in enumerate(pieces)]
    return pieces, kinds


def _shorten(piece: str, keep_start: bool, keep_end: bool) -> str:
    if len(piece) <= _CONTEXT:
        return piece
    kept = _CONTEXT // max(1, keep_start + keep_end)
    return f"{piece[:kept] * keep_start}…{piece[-kept:] * keep_end}"
