"""One row a category: how many reviews praise and criticise it, and how those are rated."""

import polars as pl

from ...records.annotation import NEGATIVE, POSITIVE
from ..categories import OTHER, OVERALL
from ..extract import LIST_SEPARATOR
from .statistics import MIN_MENTIONS, MIN_REVIEWS, mean_difference, share

# A scope is a set of reviews with figures of its own: all of them, or one product's.
EVERYTHING = 0
SIDES = {"criticised": NEGATIVE, "praised": POSITIVE}
IS_SPECIFIC = ~pl.col("category").is_in([OVERALL, OTHER])
DECIMALS = 6  # with fewer, a percentage is rounded twice and may differ between outputs

_TYPICAL = 3
_WORDS_LENGTH = 30


def category_table(opinions: pl.LazyFrame, reviews: pl.LazyFrame) -> pl.DataFrame:
    """The rows of categories.csv, the most discussed first. docs/report.md explains each column."""
    scoped = reviews.select("row", "rating", scope=EVERYTHING)
    named = opinions.filter(~pl.col("rival"), ~pl.col("inferred"))
    aspects = _commonest(
        named.with_columns(aspects=_plain(pl.col("aspect"))), "aspects", "category"
    )
    flagged = opinions.group_by("category").agg(
        inferred_opinions=(pl.col("inferred") & ~pl.col("rival")).sum(),
        rival_opinions=pl.col("rival").sum(),
    )
    ranked = rank(tally(read_verdicts(opinions).lazy(), scoped).collect(engine="streaming"))
    # Collected first, since polars 2.0.0 panics where the groups of an empty frame feed a join.
    aspects, flagged = (table.collect(engine="streaming").lazy() for table in (aspects, flagged))
    is_enough = reviews.select(pl.len()).collect().item() >= MIN_REVIEWS
    priority = pl.when(pl.col("fixable") & is_enough).then(pl.int_range(1, pl.len() + 1))
    return (
        ranked.lazy()
        .select(
            pl.col("category").cast(pl.String),
            priority.alias("priority"),
            pl.exclude("category", "scope", "cost", "specific", "fixable"),
        )
        .join(aspects, on="category", how="left")
        .join(flagged, on="category", how="left")
        .with_columns(pl.col(pl.Float64).round(DECIMALS))
        .with_columns(pl.col("complaints", "praise", "aspects").list.join(LIST_SEPARATOR))
        .sort(pl.col("category") == OTHER, "reviews", "category", descending=[False, True, False])
        .collect(engine="streaming")
    )


def read_verdicts(opinions: pl.LazyFrame, **more: pl.Expr) -> pl.DataFrame:
    """The opinions on the product itself, in a few bytes each. `id` is the place in `opinions`."""
    return (
        opinions.with_row_index("id")
        .filter(~pl.col("rival"))
        .select("id", "row", "category", "polarity", words=_words(), **more)
        .with_columns(pl.col(pl.String).cast(pl.Categorical))
        .collect(engine="streaming")
    )


def _words() -> pl.Expr:
    """An opinion's words with their negation, spelt alike: "not good" for "isn't GOOD"."""
    negations = (
        pl.col("negations")
        .str.replace_all(r"(?i)\b\w*n['’]t\b|\bnt\b", "not")
        .str.replace_all(LIST_SEPARATOR, " ", literal=True)
        .str.replace(r"(\P{Han})$", "${1} ")  # Chinese is written without spaces
    )
    return _plain(pl.concat_str(negations, "opinion", ignore_nulls=True))


def tally(verdicts: pl.LazyFrame, reviews: pl.LazyFrame) -> pl.LazyFrame:
    """Figures for each scope and category. `reviews` holds a review once for each of its scopes."""
    rating, criticised, praised = pl.col("rating"), pl.col("criticised"), pl.col("praised")
    totals = reviews.group_by("scope").agg(*_moments(rating, "whole"), total=pl.len())
    part, whole = ([pl.col(f"{of}_{power}") for power in range(3)] for of in ("part", "whole"))
    table = (
        verdicts.with_columns(**{name: pl.col("polarity") == SIDES[name] for name in SIDES})
        .group_by("row", "category")
        .agg(criticised.any(), praised.any())
        .join(reviews.select("row", "scope", "rating"), on="row")
        .with_columns(mixed=criticised & praised, rating=pl.when(criticised).then(rating))
        .group_by("scope", "category")
        .agg(pl.col(*SIDES, "mixed").sum(), *_moments(rating, "part"), reviews=pl.len())
        .join(totals, on="scope")
        .select(
            *("scope", "category", "reviews", *SIDES, "mixed"),
            *share(criticised, pl.col("total"), "criticised_share"),
            *share(praised, pl.col("total"), "praised_share"),
            *mean_difference(part, whole, "rating_difference"),
        )
    )
    scoped = verdicts.join(reviews.select("row", "scope"), on="row")
    for name, polarity in (("complaints", NEGATIVE), ("praise", POSITIVE)):
        said = scoped.filter(polarity=polarity).rename({"words": name})
        typical = _commonest(said, name, "scope", "category")
        table = table.join(typical, on=["scope", "category"], how="left")
    return table


def rank(categories: pl.DataFrame) -> pl.DataFrame:
    """Add `cost`, and sort each scope's categories by what to fix first.

    mean rating without the complaint - mean rating = share * -rating_difference = cost
    """
    lowers_rating = pl.col("rating_difference_high") < 0
    cost = pl.when(lowers_rating).then(-pl.col("criticised_share") * pl.col("rating_difference"))
    fixable = IS_SPECIFIC & (pl.col("criticised") >= MIN_MENTIONS)
    return categories.with_columns(cost=cost, specific=IS_SPECIFIC, fixable=fixable).sort(
        *("scope", "fixable", "specific", "cost", "criticised", "category"),
        descending=[False, True, True, True, True, False],
        nulls_last=True,
    )


def _moments(values: pl.Expr, name: str) -> list[pl.Expr]:
    return [(values**power).sum().alias(f"{name}_{power}") for power in range(3)]


def _commonest(rows: pl.LazyFrame, column: str, *keys: str) -> pl.LazyFrame:
    return (
        rows.drop_nulls(column)
        .group_by(*keys, column)
        .len()
        .with_columns(pl.col(column).cast(pl.String))
        .sort("len", pl.col(column).str.len_bytes(), column, descending=[True, False, False])
        .group_by(keys)
        .agg(pl.col(column).head(_TYPICAL))
    )


def _plain(text: pl.Expr) -> pl.Expr:
    return text.str.head(_WORDS_LENGTH).str.to_lowercase().str.replace_all(r"\s+", " ")
