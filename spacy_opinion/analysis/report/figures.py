"""The figures on the page. Each list is cut to a fixed length, so that the page stays small."""

from dataclasses import dataclass

import polars as pl

from ...records.annotation import NEGATIVE, NEUTRAL
from . import changes
from .changes import ANY_WORDS, TOPIC
from .statistics import MIN_MENTIONS, MIN_REVIEWS
from .table import EVERYTHING, SIDES, tally, words

OVERALL = "overall"

_MAX_GROUPS = 40  # with figures of their own
_MAX_NAMES = 1000  # of groups, for the quotes
_MAX_DIFFERENCES = 200
_TOP, _TOP_IN_GROUP, _TRENDS_IN_GROUP = 30, 10, 3  # categories
_NAME_LENGTH = 120
_QUOTABLE_LENGTHS = 30, 200


@dataclass(frozen=True)
class Figures:
    unit: str  # of the periods
    groups: list[str]  # group 1 first. A group that has a scope has the scope's number.
    n_groups: int
    scopes: pl.DataFrame
    categories: pl.DataFrame
    trends: pl.DataFrame
    rising: pl.DataFrame
    differences: pl.DataFrame
    mentions: pl.DataFrame  # what the figures count: see `changes`


def compute_figures(opinions: pl.LazyFrame, all_reviews: pl.LazyFrame) -> Figures:
    verdicts = _read_verdicts(opinions)
    reviews = all_reviews.select("row", "date", "rating", "group").collect()
    reviews = reviews.with_columns(month=changes.month_number(pl.col("date")))
    unit = changes.choose_unit(reviews["month"])
    months = changes.MONTHS_IN[unit]
    reviews = reviews.with_columns(period=pl.col("month") // months * months)

    mentions = _find_mentions(verdicts)
    differences = changes.find_differences(
        mentions.join(reviews.select("row", "group"), on="row"), reviews
    ).filter(pl.col("group").is_not_null())
    groups = _order_groups(reviews, differences)
    n_scopes = min(_MAX_GROUPS, int(groups["enough"].sum())) if len(groups) > 1 else 0
    number = pl.col("group").replace_strict(groups["group"], groups["number"], default=None)
    reviews = reviews.with_columns(number.cast(pl.Int32))
    has_scope = pl.col("group") <= n_scopes
    scoped = pl.concat(
        [reviews.with_columns(scope=EVERYTHING), reviews.filter(has_scope).with_columns(scope="group")]
    )
    differences = differences.with_columns(number.cast(pl.Int32)).filter(has_scope)
    differences = differences.rename({"group": "scope"}).head(_MAX_DIFFERENCES)

    mentions = mentions.join(scoped, on="row")
    rising = changes.find_rising(mentions, scoped)
    categories = _keep_top(_rank(tally(verdicts.lazy(), scoped.lazy()).collect()))
    topics = pl.concat([_traced_topics(categories), rising.select("scope", *TOPIC)]).unique()
    return Figures(
        unit,
        groups["group"].head(_MAX_NAMES).str.head(_NAME_LENGTH).to_list(),
        len(groups),
        _describe_scopes(scoped),
        categories,
        changes.trace(topics, mentions, changes.find_periods(scoped)),
        rising,
        differences,
        mentions,
    )


def category_topics(categories: pl.DataFrame) -> pl.DataFrame:
    """Both sides of each category."""
    sides = pl.DataFrame({"polarity": SIDES.values(), "words": ANY_WORDS})
    return categories.select("scope", "category").join(sides, how="cross")


def _read_verdicts(opinions: pl.LazyFrame) -> pl.DataFrame:
    """The opinions without their sentences. `id` leads back to those."""
    reads_well = pl.col("sentence").str.len_chars().is_between(*_QUOTABLE_LENGTHS)
    return (
        opinions.with_row_index("id")
        .filter(~pl.col("rival"))
        .select(
            *("id", "row", "polarity"),
            pl.col("category").str.head(_NAME_LENGTH),
            words=words(),
            clarity=pl.col("confidence").fill_null(1) * (1 + reads_well.cast(pl.Int8)),
        )
        .collect(engine="streaming")
    )


def _find_mentions(verdicts: pl.DataFrame) -> pl.DataFrame:
    """Each review's clearest opinion on each topic, the clearest first."""
    sided = verdicts.filter(pl.col("polarity") != NEUTRAL).with_columns(said="words")
    return (
        pl.concat([sided.with_columns(words=pl.lit(ANY_WORDS)), sided.filter(polarity=NEGATIVE)])
        .sort("clarity", "id", descending=[True, False])
        .unique(["row", *TOPIC], keep="first", maintain_order=True)
        .select("id", "row", *TOPIC, "said", "clarity")
    )


def _order_groups(reviews: pl.DataFrame, differences: pl.DataFrame) -> pl.DataFrame:
    """The largest first, but a small group with a problem of its own must not fall off the page."""
    troubled = differences.filter("more", polarity=NEGATIVE)["group"].unique(maintain_order=True)
    is_troubled = pl.col("group").is_in(troubled.head(_MAX_GROUPS // 2).implode())
    return (
        reviews.drop_nulls("group")
        .group_by("group")
        .len()
        .sort(is_troubled, "len", "group", descending=[True, True, False])
        .with_row_index("number", 1)
        .with_columns(enough=pl.col("len") >= MIN_REVIEWS)
    )


def _describe_scopes(reviews: pl.DataFrame) -> pl.DataFrame:
    month = pl.col("month")
    rating = pl.when(pl.count("rating") >= MIN_REVIEWS).then(pl.mean("rating"))
    return (
        reviews.group_by("scope")
        .agg(reviews=pl.len(), rating=rating, first=month.min(), last=month.max())
        .sort("scope")
    )


def _rank(categories: pl.DataFrame) -> pl.DataFrame:
    """Add `cost`, and sort each scope's categories by what to fix first.

    mean rating without the complaint - mean rating = share * -rating_difference = cost
    """
    lowers_rating = pl.col("rating_difference_high") < 0
    cost = pl.when(lowers_rating).then(-pl.col("criticised_share") * pl.col("rating_difference"))
    is_fixable = (pl.col("category") != OVERALL) & (pl.col("criticised") >= MIN_MENTIONS)
    return categories.with_columns(cost=cost, fixable=is_fixable).sort(
        *("scope", "fixable", "cost", "criticised", "category"),
        descending=[False, True, True, True, False],
        nulls_last=True,
    )


def _keep_top(categories: pl.DataFrame) -> pl.DataFrame:
    """Each scope's leading categories, and those by which the groups stand side by side."""
    places = (pl.col(side).rank("ordinal", descending=True).over("scope") for side in SIDES)
    place = pl.min_horizontal(_position(), *places)
    is_whole = pl.col("scope") == EVERYTHING
    compared = categories.filter(is_whole, place <= _TOP_IN_GROUP)["category"]
    is_top = place <= pl.when(is_whole).then(_TOP).otherwise(_TOP_IN_GROUP)
    return categories.filter(is_top | pl.col("category").is_in([*compared, OVERALL]))


def _traced_topics(categories: pl.DataFrame) -> pl.DataFrame:
    in_groups = category_topics(categories.filter("fixable", _position() <= _TRENDS_IN_GROUP))
    whole = category_topics(categories.filter(scope=EVERYTHING))
    return pl.concat([whole, in_groups.filter(polarity=NEGATIVE)])


def _position() -> pl.Expr:
    return pl.int_range(1, pl.len() + 1).over("scope")
