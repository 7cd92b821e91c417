"""The figures on the page. Each list is cut to a fixed length, so that the page stays small."""

from dataclasses import dataclass

import polars as pl

from ...records.annotation import NEGATIVE, NEUTRAL
from . import changes
from .changes import ANY_WORDS, TOPIC
from .statistics import MIN_MENTIONS, MIN_REVIEWS
from .table import EVERYTHING, IS_SPECIFIC, SIDES, rank, read_verdicts, tally

_MAX_GROUPS = 40  # with figures of their own
_MAX_NAMES = 1000  # of groups, for the quotes
_MAX_DIFFERENCES = 1000
_CATEGORY_LENGTH = 60
_TOP, _TOP_IN_GROUP, _COMPARED, _TRENDS_IN_GROUP = 30, 10, 8, 3  # categories
_QUOTABLE_BYTES = 30, 200
_WHOLE_SENTENCE = r"^[^a-z][^.]*[.!。！]$"


@dataclass(frozen=True)
class Figures:
    unit: str  # of the periods
    groups: list[str]  # group 1 first. A group that has a scope has the scope's number.
    n_groups: int
    scopes: pl.DataFrame
    categories: pl.DataFrame
    compared: dict[str, list[str]]  # by polarity: the categories that every scope has figures for
    trends: pl.DataFrame
    rising: pl.DataFrame
    differences: pl.DataFrame
    # What the figures count, for the quotes.
    verdicts: pl.DataFrame
    reviews: pl.DataFrame
    mentions: pl.DataFrame  # see `changes`; the clearest first


def compute_figures(opinions: pl.LazyFrame, all_reviews: pl.LazyFrame) -> Figures:
    month, group = pl.col("month"), pl.col("group")
    reviews = all_reviews.select(
        "row", "rating", group.cast(pl.Categorical), month=changes.month_number(pl.col("date"))
    ).collect()
    unit = changes.choose_unit(reviews["month"])
    reviews = reviews.with_columns(period=month - month % changes.MONTHS_IN[unit])
    verdicts = _read_with_clarity(opinions, reviews)
    mentions = _find_mentions(verdicts)

    differences = changes.find_differences(
        mentions.filter(IS_SPECIFIC).join(reviews.select("row", "group"), on="row"), reviews
    )
    groups = _order_groups(reviews, differences)
    number = group.cast(pl.String).replace_strict(
        groups["group"], groups["number"], default=None, return_dtype=pl.Int32
    )
    has_scope = group <= (min(_MAX_GROUPS, groups["enough"].sum()) if len(groups) > 1 else 0)
    differences = differences.with_columns(number).filter(has_scope).rename({"group": "scope"})
    reviews = reviews.with_columns(number, scope=EVERYTHING)
    scoped = pl.concat([reviews, reviews.filter(has_scope).with_columns(scope=group)])

    mentions = mentions.join(scoped.drop("rating"), on="row", maintain_order="left").drop("row")
    # "Caught fire" names no aspect, so wordings count even where their category is a catch-all.
    is_telling = IS_SPECIFIC | (pl.col("words") != ANY_WORDS)
    rising = changes.find_rising(mentions.filter(is_telling), scoped)
    ranked = rank(tally(verdicts.lazy(), scoped.lazy()).collect(engine="streaming"))
    compared = {polarity: _leading(ranked, side) for side, polarity in SIDES.items()}
    categories = _keep_top(ranked, [name for names in compared.values() for name in names])
    topics = pl.concat([_traced_topics(categories), rising.select("scope", *TOPIC)]).unique()
    return Figures(
        unit,
        groups["group"].head(_MAX_NAMES).to_list(),
        len(groups),
        _describe_scopes(scoped),
        categories,
        compared,
        changes.trace(topics, mentions, changes.find_periods(scoped, unit)),
        rising,
        differences.head(_MAX_DIFFERENCES),
        verdicts,
        reviews,
        mentions,
    )


def category_topics(categories: pl.DataFrame) -> pl.DataFrame:
    """Both sides of each category."""
    sides = pl.DataFrame({"polarity": list(SIDES.values())}, {"polarity": pl.Categorical})
    return categories.join(sides, how="cross").with_columns(words=ANY_WORDS).select("scope", *TOPIC)


def _read_with_clarity(opinions: pl.LazyFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """A quote is clear if the model is sure, it reads well, and its rating agrees."""
    sentence = pl.col("sentence").str
    reads_well = sentence.len_bytes().is_between(*_QUOTABLE_BYTES) & sentence.contains(
        _WHOLE_SENTENCE
    )
    verdicts = read_verdicts(
        opinions.with_columns(pl.col("category").str.head(_CATEGORY_LENGTH)),
        clarity=pl.col("confidence").fill_null(1) + reads_well / 2,
    )
    unhappy = reviews.select("row", unhappy=pl.col("rating") < pl.mean("rating"))
    agrees = pl.col("unhappy").eq_missing(pl.col("polarity") == NEGATIVE)
    return (
        verdicts.join(unhappy, on="row")
        .with_columns((pl.col("clarity") + agrees / 4).cast(pl.Float32))
        .drop("unhappy")
        .sort("clarity", "id", descending=[True, False])
    )


def _find_mentions(verdicts: pl.DataFrame) -> pl.DataFrame:
    """Each review's first verdict on each topic."""
    sided = verdicts.filter(pl.col("polarity") != NEUTRAL).select("id", "row", *TOPIC)
    both = pl.concat([sided.with_columns(words=ANY_WORDS), sided.filter(polarity=NEGATIVE)])
    return both.unique(["row", *TOPIC], keep="first", maintain_order=True)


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
        .with_columns(pl.col("group").cast(pl.String), enough=pl.col("len") >= MIN_REVIEWS)
    )


def _describe_scopes(reviews: pl.DataFrame) -> pl.DataFrame:
    month = pl.col("month")
    rating = pl.when(pl.count("rating") >= MIN_REVIEWS).then(pl.mean("rating"))
    return (
        reviews.group_by("scope")
        .agg(reviews=pl.len(), rating=rating, first=month.min(), last=month.max())
        .sort("scope")
    )


def _leading(categories: pl.DataFrame, side: str) -> list[str]:
    rows = categories.filter("specific", pl.col(side) >= MIN_MENTIONS, scope=EVERYTHING)
    return rows.sort(side, descending=True, maintain_order=True)["category"][:_COMPARED].to_list()


def _keep_top(categories: pl.DataFrame, compared: list[str]) -> pl.DataFrame:
    """Those that lead their scope in the order to fix them, in criticism or in praise."""
    counts = (pl.col(side) * pl.col("specific") for side in SIDES)
    places = (count.rank("ordinal", descending=True).over("scope") for count in counts)
    top = pl.when(scope=EVERYTHING).then(_TOP).otherwise(_TOP_IN_GROUP)
    is_top = pl.min_horizontal(_position(), *places) <= top
    return categories.filter(is_top | ~IS_SPECIFIC | pl.col("category").is_in(compared))


def _traced_topics(categories: pl.DataFrame) -> pl.DataFrame:
    in_groups = category_topics(categories.filter("fixable", _position() <= _TRENDS_IN_GROUP))
    whole = category_topics(categories.filter(scope=EVERYTHING))
    return pl.concat([whole, in_groups.filter(polarity=NEGATIVE)])


def _position() -> pl.Expr:
    return pl.int_range(1, pl.len() + 1).over("scope")
