"""Whether a verdict is on a rival or an earlier product, by what its clause names before it."""

import polars as pl

from .phrases import EDGE, Splitter, any_of

_REACH = 64  # characters before the verdict
_MODEL = rf"{EDGE}(?:[A-Z]{{1,3}}-?[0-9]|[A-Za-z]{{1,3}}[0-9][0-9])[0-9]*[A-Za-z]{{0,3}}{EDGE}"
_WORD = r"(?: [!-~]+)"  # in Latin script
_PAUSE = r"[,;:?!，；：]|\.[^0-9]"
_NO_MODEL = rf"{EDGE}(?i:iso|f|mp|usb|h|b)-?[0-9]+{EDGE}"  # "ISO800", "mp3", "B12"


class RivalFinder:
    def __init__(self, splitter: Splitter, kinds: list[str], brands: list[str]) -> None:
        """`kinds` are the words for the product, such as "camera"."""

        def cue(name: str) -> str:
            return any_of(splitter.cues[name])

        self._fold = splitter.fold_column
        kinds = [*map(splitter.fold, kinds), *splitter.cues["kinds"]]
        plurals = [f"{kind}s" for kind in kinds]
        self._brand = any_of(map(splitter.fold, brands))
        self._name = f"(?:{self._brand}|{_MODEL})"
        self._earlier = (
            rf"(?:{cue('earlier')}{_WORD}{{0,2}}? ?(?:{any_of(kinds + plurals)}|{self._name})"
            rf"|{cue('owned')} ?[A-Z][a-z]+|{cue('other')} ?{any_of(plurals)})"
        )
        self._mention = f"(?:{self._earlier}|{self._name})"
        self._relative = f", ?{cue('relative')}"
        own = f"{cue('this')}{_WORD}{{0,3}}"
        self._turn = rf"(?s)^.*(?:{cue('turns')}|{own}|{_PAUSE}|{_NO_MODEL})"
        self._yardstick = rf"{cue('compared')}{_WORD}{{0,2}} ?{self._mention}"
        self._subject = rf"{self._mention}{_WORD}{{0,2}} ?(?:{cue('relative')}|{cue('verbs')})"

    def flag(self, opinions: pl.DataFrame, product: pl.Series, is_overall: pl.Series) -> pl.Series:
        """`product` is the name of what was reviewed, where it is known."""
        end = pl.max_horizontal("opinion_start", "aspect_end") - pl.col("sentence_start")
        clause = pl.col("clause")
        # A "Leica lens" may be a part of the product.
        is_part = pl.col("part").str.contains(self._name).fill_null(False)
        is_other = _names_another(_MODEL) | _names_another(self._brand)
        rivals = (  # eagerly, so that each slower test sees fewer rows
            opinions.select(
                position=pl.int_range(pl.len()),
                clause=self._fold(pl.col("sentence").str.head(end.clip(0)).str.tail(_REACH)),
                part=pl.when(~is_overall).then("aspect"),
                product=product,
            )
            .filter(clause.str.contains(self._mention))
            .with_columns(
                clause.str.replace_all(self._relative, " which").str.replace(self._turn, ""),
                self._fold(pl.col("part", "product").cast(pl.String)),
            )
            .filter(clause.str.contains(self._earlier) | (is_other & ~is_part))
            .filter(clause.str.contains(self._subject) | ~clause.str.contains(self._yardstick))
        )
        return pl.repeat(False, len(opinions), eager=True).scatter(rivals["position"], True)


def add_variants(
    products: pl.DataFrame, opinions: pl.LazyFrame, splitter: Splitter
) -> pl.DataFrame:
    """Add to each `product` name the models that its reviewers call "this".

    A shop's listing often pools the reviews of several models.
    """
    pattern = f"{any_of(splitter.cues['this'])} ?(?:[A-Z][A-Za-z]+ ){{0,2}}({_MODEL})"
    sentence = pl.col("sentence")
    named = (
        opinions.filter(sentence.str.contains(pattern))
        .select(pl.col("row").cast(pl.Int64), model=sentence.str.extract(pattern))
        .join(products.lazy(), "row")
        .group_by("product")
        .agg(pl.col("model").unique().sort().str.join(","))
        .select(
            "product", longer=pl.concat_str("product", "model", separator=",").cast(pl.Categorical)
        )
        .collect(engine="streaming")
    )
    longer = products.join(named, "product", "left")
    return longer.select("row", product=pl.coalesce("longer", "product"))


def _names_another(name: str) -> pl.Expr:
    """Whether the product has such a name, and the last one in the clause is another."""
    named, product = pl.col("clause").str.extract_all(name).list.last(), pl.col("product")
    is_own = _squeeze(product).str.contains(_squeeze(named), literal=True)
    return (product.str.contains(name) & ~is_own).fill_null(False)


def _squeeze(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("[- ]", "")
