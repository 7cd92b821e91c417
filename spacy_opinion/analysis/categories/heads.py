"""The head nouns of the reviews' aspects, and how reviewers use each."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import polars as pl

from .phrases import Splitter, Stems, any_of, is_han, without_model_number

COMMONEST = 20_000  # distinct aspects or opinions that the grouping is learned from
_OWNER = r"^ of (?:(?:the|my|our|its|their|this|these|an?) )?(\w+(?: \w+)?)"


@dataclass
class Head:
    mentions: int = 0
    after_this: int = 0
    after_owned: int = 0  # "my old"
    inside: int = 0  # mentions inside a sentence, where a capital marks a name
    capitalised: int = 0
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def spelling(self) -> str:
        return max(sorted(self.spellings, key=len), key=self.spellings.__getitem__)

    @property
    def is_name(self) -> bool:
        return self.capitalised >= max(3, 0.7 * self.inside)


def whole_aspect() -> pl.Expr:
    """The aspect, after any words that it is "of": "quality of the pictures" is picture quality."""
    offset = (pl.col("aspect_end") - pl.col("sentence_start")).clip(0)
    after = pl.col("sentence").str.slice(offset, 40)
    owner = pl.when(after.str.starts_with(" of ")).then(after).str.extract(_OWNER)
    return pl.coalesce(owner + " " + pl.col("aspect"), "aspect").alias("aspect")


def count_aspects(opinions: pl.LazyFrame, splitter: Splitter) -> pl.DataFrame:
    """The commonest aspects, each with the counts of a Head."""
    offset = (pl.col("aspect_start") - pl.col("sentence_start")).clip(0)
    before = splitter.fold_column(pl.col("sentence").str.head(offset).str.tail(20))

    def after(cue: str) -> pl.Expr:
        return before.str.contains(rf"{any_of(splitter.cues[cue])}\s*$")

    is_acronym = pl.col("aspect").str.contains("[A-Z]s?$")
    inside = before.str.contains("[a-z],? $") & ~is_acronym
    return (
        opinions.drop_nulls("aspect")
        .select(
            whole_aspect().str.to_lowercase(),
            after_this=after("this"),
            after_owned=after("owned"),
            inside=inside,
            capitalised=inside & pl.col("aspect").str.contains(r"^[A-Z]\S*(?: [A-Z0-9]\S*)*$"),
        )
        .group_by("aspect")
        .agg(pl.len().alias("mentions"), pl.all().sum())
        .sort("mentions", "aspect", descending=[True, False])
        .head(COMMONEST)
        .collect(engine="streaming")
    )


def find_heads(
    aspects: pl.DataFrame, splitter: Splitter, terms: Collection[str]
) -> dict[str, Head]:
    """By key, the commonest first."""
    phrases = [without_model_number(splitter.stems(aspect)) for aspect in aspects["aspect"]]
    alone: Counter[str] = Counter()
    for stems, mentions in zip(phrases, aspects["mentions"], strict=True):
        alone["".join(stems)] += mentions
    heads: dict[str, Head] = {}
    for stems, (aspect, mentions, this, earlier, inside, capitalised) in zip(
        phrases, aspects.iter_rows(), strict=True
    ):
        if not stems:
            continue
        start = _find_head(stems, alone, terms, splitter.generic)
        head = heads.setdefault("".join(stems[start:]), Head())
        head.mentions += mentions
        head.after_this += this
        head.after_owned += earlier
        head.inside += inside
        head.capitalised += capitalised
        words = splitter.words(aspect)[start : len(stems)]
        head.spellings[("" if is_han(stems[-1]) else " ").join(words)] += mentions
    return dict(sorted(heads.items(), key=lambda item: -item[1].mentions))


def _find_head(
    stems: Stems, alone: Counter[str], terms: Collection[str], generic: Collection[str]
) -> int:
    """Where the head starts: at a listed term, or else at the ending most often found alone.

    So "ice cream" stays whole, and "pastrami sandwich" is a sandwich.
    """
    endings = ["".join(stems[start:]) for start in range(len(stems))]
    for start, key in enumerate(endings):
        if key in terms or key in generic:
            return start
    scores = [alone[key] / 2 for key in endings]
    scores[-1] = alone[stems[-1]] + (0 if is_han(stems[-1]) else 1.25)  # a word stands by itself
    return max(reversed(range(len(stems))), key=scores.__getitem__)
