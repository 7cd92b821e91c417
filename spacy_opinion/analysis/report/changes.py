"""Where a topic's share of reviews differs: over time, and between products.

A topic is praise or criticism of a category, or one wording of a complaint ("swollen" under
battery). `mentions` has a row for each topic, scope and review, with the review's columns.
"""

import polars as pl

from ...records.annotation import NEGATIVE
from .statistics import MIN_MENTIONS, MIN_RATIO, MIN_REVIEWS, keep_higher, share
from .table import EVERYTHING

TOPIC = ["category", "polarity", "words"]
ANY_WORDS = pl.lit("", pl.Categorical)  # in the topic of a whole category
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

_WINDOWS = (1, 3, 6, 12)  # months that count as recent
_BASELINE = 12  # months before those
_MAX_PERIODS = 36
_MAX_RISING = 6  # in a scope
_MAX_COMPARED = 1000  # groups, and topics


def month_number(date: pl.Expr) -> pl.Expr:
    return date.dt.year() * 12 + date.dt.month() - 1


def choose_unit(months: pl.Series) -> str:
    """The shortest period that gives most reviews enough company for a share."""
    for unit in ("month", "quarter"):
        counts = (months.drop_nulls() // MONTHS_IN[unit]).unique_counts()
        if 2 * counts.filter(counts >= MIN_REVIEWS).sum() > counts.sum():
            return unit
    return "year"


def find_periods(reviews: pl.DataFrame, unit: str) -> pl.DataFrame:
    """Each scope's latest periods that have enough reviews, if it has more than one."""
    period = pl.col("period")
    return (
        reviews.drop_nulls("period")
        .group_by("scope", "period")
        .len("total")
        .filter(pl.col("total") >= MIN_REVIEWS)
        .filter(period > period.max().over("scope") - _MAX_PERIODS * MONTHS_IN[unit])
        .filter(pl.len().over("scope") > 1)
    )


def trace(topics: pl.DataFrame, mentions: pl.DataFrame, periods: pl.DataFrame) -> pl.DataFrame:
    """Each topic's share of the reviews in each period of its scope."""
    keys = ["scope", *TOPIC, "period"]
    counts = mentions.join(topics, on=keys[:-1], how="semi").group_by(keys).len("count")
    return (
        topics.join(periods, on="scope")
        .join(counts, on=keys, how="left")
        .with_columns(pl.col("count").fill_null(0))
        .with_columns(share(pl.col("count"), pl.col("total")))
        .sort(keys)
    )


def find_rising(mentions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Complaints that are commoner from the month `since` on than from `start` until then.

    One for each scope and category, the surest first.
    """
    month, since, count = pl.col("month"), pl.col("since"), pl.col("count")
    dated, keys = reviews.drop_nulls("month"), ["scope", *TOPIC]
    # Counting back from the 30th newest review, a mistyped year cannot move the windows.
    windows = (
        dated.group_by("scope")
        .agg(latest=month.top_k(MIN_REVIEWS).min())
        .join(pl.DataFrame({"window": _WINDOWS}), how="cross")
        .with_columns(since=pl.col("latest") + 1 - pl.col("window"))
        .with_columns(start=since - _BASELINE, halfway=since + pl.col("window") // 2)
    )

    def split(rows: pl.DataFrame, keys: list[str], suffix: str) -> pl.DataFrame:
        spans = {
            "before": month.is_between("start", since, "left"),
            "recent": month >= since,
            "lately": month >= pl.col("halfway"),
        }
        counts = {name + suffix: count * inside for name, inside in spans.items()}
        by_month = rows.group_by(*keys, "month").len("count").join(windows, on="scope")
        return (
            by_month.select(*keys, "start", "since", **counts)
            .group_by(*keys, "start", "since")
            .sum()
        )

    complaints = mentions.filter(month.is_not_null(), polarity=NEGATIVE)
    complaints = complaints.filter(pl.len().over(keys) >= MIN_MENTIONS)
    pairs = (
        split(complaints, keys, "")
        .join(split(dated, ["scope"], "_total"), on=["scope", "start", "since"])
        .filter(pl.col("before_total") >= MIN_REVIEWS)
    )
    # Half of the allowance for false alarms each, or many products would hide a general rise.
    families = pairs.filter(scope=EVERYTHING), pairs.remove(scope=EVERYTHING)
    found = pl.concat(keep_higher(part, "recent", "before", 2 * len(part)) for part in families)
    return (
        _with_shares(found, "recent", "before")
        # A spike that has passed is not rising.
        .filter(pl.col("lately") / pl.col("lately_total") > MIN_RATIO * pl.col("before_share"))
        .sort("p", *keys, "since")
        .unique(["scope", "category"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("scope") < _MAX_RISING)
    )


def find_differences(mentions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """Categories that a group's reviews praise or criticise more, or less, than all the others.

    Here both frames hold each review once. The surest come first.
    """
    grouped = mentions.drop_nulls("group").filter(words=ANY_WORDS)
    sizes = (
        reviews.drop_nulls("group")
        .group_by("group")
        .len("own_total")
        .with_columns(others_total=pl.sum("own_total") - pl.col("own_total"))
        .filter(pl.min_horizontal("own_total", "others_total") >= MIN_REVIEWS)
        .top_k(_MAX_COMPARED, by=["own_total", "group"])
    )
    pairs = (
        grouped.group_by(TOPIC)
        .len("all")
        .filter(pl.col("all") >= MIN_MENTIONS)
        .top_k(_MAX_COMPARED, by=["all", *TOPIC])
        .join(sizes, how="cross")
        .join(grouped.group_by("group", *TOPIC).len("own"), on=["group", *TOPIC], how="left")
        .with_columns(pl.col("own").fill_null(0))
        .with_columns(others=pl.col("all") - pl.col("own"))
    )
    found = pl.concat(
        keep_higher(pairs, high, low, 2 * len(pairs)).with_columns(more=high == "own")
        for high, low in (("own", "others"), ("others", "own"))
    )
    return _with_shares(found, "own", "others").sort("p", "group", *TOPIC)


def _with_shares(pairs: pl.DataFrame, *names: str) -> pl.DataFrame:
    shares = (share(pl.col(name), pl.col(f"{name}_total"), f"{name}_share") for name in names)
    return pairs.with_columns(column for columns in shares for column in columns)
