"""A grouping applied to opinions."""

from functools import lru_cache
from pathlib import Path

import polars as pl

from .file import OVERALL, Grouping, read_bundled, read_grouping, write_grouping
from .grouping import Learner
from .matching import Matcher
from .phrases import Splitter
from .rivals import RivalFinder

_CACHED_PHRASES = 200_000


class Categories:
    def __init__(self, grouping: Grouping, products: pl.DataFrame, splitter: Splitter) -> None:
        """`products` has the `product` of each `row` that names one, in order."""
        self._grouping, self._products = grouping, products
        matcher = Matcher(grouping, splitter)
        self._match_aspect = lru_cache(_CACHED_PHRASES)(matcher.match_aspect)
        self._match_opinion = lru_cache(_CACHED_PHRASES)(matcher.match_opinion)
        vague = read_bundled(splitter.lang, "categories").aspects.get(OVERALL, ())  # "thing"
        kinds = [word for word in grouping.aspects.get(OVERALL, ()) if word not in vague]
        self._rivals = RivalFinder(splitter, kinds, grouping.brands or [])

    def assign(self, opinions: pl.LazyFrame) -> pl.LazyFrame:
        """Add `category`, whether it is `inferred` from the opinion's words, and `rival`."""
        frame = opinions.collect()
        aspects = frame["aspect"].drop_nulls().unique()
        matches = [self._match_aspect(aspect) for aspect in aspects]
        named = frame["aspect"].replace_strict(
            aspects, [match.category for match in matches], default=OVERALL, return_dtype=pl.String
        )
        products = aspects.filter(pl.Series([match.is_product for match in matches], dtype=bool))
        is_open = frame["aspect"].is_in(products.implode()).fill_null(True)
        category = named.clone().scatter(is_open.arg_true(), self._infer(frame.filter(is_open)))
        product = self._find_products(frame["row"])
        rival = self._rivals.flag(frame.with_columns(product=product, is_overall=named == OVERALL))
        return frame.with_columns(category=category, inferred=category != named, rival=rival).lazy()

    def save(self, path: Path) -> None:
        write_grouping(self._grouping, path)

    def _infer(self, opinions: pl.DataFrame) -> pl.Series:
        verdicts = opinions.select("opinion", "prior_polarity")
        distinct = verdicts.unique()
        categories = [self._match_opinion(*verdict).category for verdict in distinct.iter_rows()]
        table = distinct.with_columns(category=pl.Series(categories, dtype=pl.String))
        joined = verdicts.join(table, verdicts.columns, nulls_equal=True, maintain_order="left")
        return joined["category"]

    def _find_products(self, rows: pl.Series) -> pl.Series:
        near = self._products.filter(pl.col("row").is_between(rows.min(), rows.max()))
        return rows.replace_strict(
            near["row"], near["product"].cast(pl.String), default=None, return_dtype=pl.String
        )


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
        reviews.select("row", pl.col("product").cast(pl.String).cast(pl.Categorical))
        .drop_nulls()
        .collect(engine="streaming")
    )
    learner = Learner(opinions, products["product"].unique().cast(pl.String), splitter)
    grouping = learner.find_used() if given is None else _complete(given, learner, splitter)
    if grouping.brands is None:
        grouping.brands = learner.brands
    return Categories(grouping, products, splitter)


def _complete(given: Grouping, learner: Learner, splitter: Splitter) -> Grouping:
    """What a file written from scratch leaves unsaid is taken from the learned categories."""
    learned = learner.find_all()
    category_of = Matcher(learned, splitter).match_aspect
    taken = {splitter.key(term) for name, terms in given.aspects.items() for term in (name, *terms)}
    given.aspects.setdefault(OVERALL, [])
    counterparts = {}
    for name, terms in given.aspects.items():
        for term in (name, *terms):
            if (found := category_of(term).category) != OVERALL or name == OVERALL:
                counterparts.setdefault(found, name)
    bare = {name for name, terms in given.aspects.items() if not terms}
    implies = bool(given.implied)
    for found, name in counterparts.items():
        if name in bare:
            terms = learned.aspects.get(found, ())
            given.aspects[name] += [term for term in terms if splitter.key(term) not in taken]
        if not implies and found in learned.implied:
            given.implied.setdefault(name, []).extend(learned.implied[found])
    return given
