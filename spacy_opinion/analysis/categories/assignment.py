"""A grouping applied to opinions."""

from functools import lru_cache
from pathlib import Path

import polars as pl

from ...records.annotation import NEGATIVE, POSITIVE
from .completion import complete
from .file import OVERALL, Grouping, read_bundled, read_grouping, write_grouping
from .grouping import Learner
from .heads import whole_aspect
from .matching import Matcher
from .phrases import Splitter
from .rivals import RivalFinder, add_variants

_CACHED_PHRASES = 200_000


class Categories:
    def __init__(self, grouping: Grouping, products: pl.DataFrame, splitter: Splitter) -> None:
        """`products` has the `product` of each `row` that names one."""
        self._grouping, self._products = grouping, products
        matcher = Matcher(grouping, splitter)
        self._match_aspect = lru_cache(_CACHED_PHRASES)(matcher.match_aspect)
        self._imply = lru_cache(_CACHED_PHRASES)(
            lambda words: [matcher.match_opinion(words, p).category for p in (POSITIVE, NEGATIVE)]
        )
        vague = read_bundled(splitter.lang, "categories").aspects.get(OVERALL, ())  # "thing"
        kinds = [word for word in grouping.aspects.get(OVERALL, ()) if word not in vague]
        self._rivals = RivalFinder(splitter, kinds, grouping.brands or [])

    def assign(self, opinions: pl.LazyFrame) -> pl.LazyFrame:
        """Add `category`, whether it is `inferred` from the opinion's words, and `rival`."""
        frame = opinions.collect()
        named, is_open = self._name(frame.select(whole_aspect()).to_series())
        implied = self._infer(frame.select("opinion", "prior_polarity").filter(is_open))
        category = named.clone().scatter(is_open.arg_true(), implied)
        rival = self._rivals.flag(frame, self._find_products(frame["row"]), named == OVERALL)
        return frame.with_columns(category=category, inferred=category != named, rival=rival).lazy()

    def save(self, path: Path) -> None:
        write_grouping(self._grouping, path)

    def _name(self, aspects: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Each aspect's category, and whether it leaves the opinion to imply a narrower one."""
        distinct, numbers = _number(aspects.fill_null(""))
        matches = list(map(self._match_aspect, distinct))
        categories = pl.Series([match.category for match in matches], dtype=pl.String)
        is_product = pl.Series([match.is_product for match in matches], dtype=pl.Boolean)
        return categories.gather(numbers), is_product.gather(numbers)

    def _infer(self, verdicts: pl.DataFrame) -> pl.Series:
        signs = (verdicts["prior_polarity"] == NEGATIVE).fill_null(False).cast(pl.UInt32)
        distinct, numbers = _number(verdicts["opinion"])
        categories = [category for words in distinct for category in self._imply(words)]
        return pl.Series(categories, dtype=pl.String).gather(2 * numbers + signs)

    def _find_products(self, rows: pl.Series) -> pl.Series:
        near = self._products.filter(pl.col("row").is_between(rows.min(), rows.max()))
        return (
            rows.cast(pl.Int64)
            .to_frame()
            .join(near, "row", "left", maintain_order="left")["product"]
        )


def _number(phrases: pl.Series) -> tuple[list[str], pl.Series]:
    """The distinct phrases, and the place of each phrase among them."""
    distinct = phrases.unique()
    return distinct.to_list(), phrases.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32)


def check_file(file: Path, lang: str) -> None:
    """Raise what `find_categories` would about this file, before the reviews are analysed."""
    read_grouping(file, Splitter(lang).key)


def find_categories(
    opinions: pl.LazyFrame, reviews: pl.LazyFrame, lang: str, file: Path | None = None
) -> Categories:
    """The categories of `file`, or else those that the opinions suggest."""
    splitter = Splitter(lang)
    given = None if file is None else read_grouping(file, splitter.key)
    products = (
        reviews.select(
            pl.col("row").cast(pl.Int64), pl.col("product").cast(pl.String).cast(pl.Categorical)
        )
        .drop_nulls()
        .collect(engine="streaming")
    )
    learner = Learner(opinions, products["product"].unique().cast(pl.String), splitter)
    grouping = complete(given, learner.find_all(), splitter) if given else learner.find_used()
    if grouping.brands is None:
        grouping.brands = learner.brands
    return Categories(grouping, add_variants(products, opinions, splitter), splitter)
