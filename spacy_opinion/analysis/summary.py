"""Counts by aspect, gathered one batch at a time."""

from collections import Counter
from collections.abc import Collection

import polars as pl

from ..records.annotation import NEGATIVE, NEUTRAL, POSITIVE
from .extract import LIST_SEPARATOR, Batch

_TYPICAL_WORDS = 2
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "fe"), ("ves", "f"))


class Summary:
    def __init__(self) -> None:
        self.rows: Counter[str] = Counter()
        self._counts: list[pl.DataFrame] = []

    def add(self, batch: Batch) -> None:
        self.rows.update(batch.rows)
        negations = (
            pl.col("negations")
            .str.replace_all(r"(?i)\b\w*n['’]t\b|\bnt\b", "not")
            .str.replace_all(LIST_SEPARATOR, " ", literal=True)
        )
        words = pl.concat_str(negations, "opinion", separator=" ", ignore_nulls=True)
        keys = _plain(pl.col("aspect")), "polarity", _plain(words).alias("words")
        self._counts.append(batch.opinions.group_by(keys).len("count"))

    def by_aspect(self) -> pl.DataFrame:
        """One row an aspect, the most discussed first. Opinions on no aspect are under null."""
        counts = pl.concat(self._counts).with_columns(pl.col("count").cast(pl.Int64))
        forms = _total(counts.drop_nulls("aspect"), "aspect")["aspect"].to_list()
        counts = counts.with_columns(pl.col("aspect").replace(_name_groups(forms)))

        def count(polarity: str) -> pl.Expr:
            return pl.col("count").filter(pl.col("polarity") == polarity).sum().alias(polarity)

        def typical(polarity: str) -> pl.Expr:
            return pl.col("words").filter(pl.col("polarity") == polarity).head(_TYPICAL_WORDS)

        return (
            _total(counts, "aspect", "polarity", "words")
            .group_by("aspect")
            .agg(
                pl.col("count").sum().alias("opinions"),
                *map(count, (POSITIVE, NEGATIVE, NEUTRAL)),
                praise=typical(POSITIVE),
                complaints=typical(NEGATIVE),
            )
            .sort("opinions", "aspect", descending=[True, False])
        )


def _plain(words: pl.Expr) -> pl.Expr:
    return words.str.to_lowercase().str.normalize("NFC").str.replace_all(r"\s+", " ")


def _total(counts: pl.DataFrame, *keys: str) -> pl.DataFrame:
    totals = counts.group_by(keys).agg(pl.col("count").sum())
    return totals.sort("count", *keys, descending=[True, *(False for _ in keys)])


def _name_groups(forms: list[str]) -> dict[str, str]:
    """For each form, the commonest of its singular and plural. `forms` has the commonest first."""
    seen = set(forms)
    names: dict[str, str] = {}
    return {form: names.setdefault(_singular(form, seen), form) for form in forms}


def _singular(form: str, seen: Collection[str]) -> str:
    # Only forms that both occur need joining, so the reviews serve as the dictionary.
    if len(form) > 2 and not form.endswith("ss"):
        for plural, ending in _PLURAL_ENDINGS:
            if form.endswith(plural) and (stem := form.removesuffix(plural) + ending) in seen:
                return _singular(stem, seen)
    return form
