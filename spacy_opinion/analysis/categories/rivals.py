"""Whether a verdict is on a rival or an earlier product, by what its clause names before it."""

import polars as pl

from .phrases import EDGE, Splitter, any_of

_REACH = 90  # characters before the verdict
_MODEL = rf"{EDGE}[A-Za-z]{{1,4}}-?[0-9]{{1,4}}[A-Za-z]{{0,2}}{EDGE}"
_WORD = r"(?:\s*[!-+\--~]+)"  # of Latin script, without a comma


class RivalFinder:
    def __init__(self, splitter: Splitter, kinds: list[str], brands: list[str]) -> None:
        """`kinds` are the words for the product: "camera"."""
        cue = {name: any_of(splitter.cues[name]) for name in _CUES}
        kind = any_of([*kinds, *(f"{kind}s" for kind in kinds)])
        self._brand = any_of(brands)
        name = f"(?:{self._brand}|{_MODEL})"
        self._earlier = (
            rf"(?:{cue['earlier']}{_WORD}{{0,2}}?\s*(?:{kind}|{name})|{cue['earlier']} [A-Z][a-z]+"
            rf"|{cue['other']}\s*{kind})"
        )
        self._mention = f"(?:{self._earlier}|{name})"
        mentions = rf"(?:{cue['determiners']}\s*)*{self._mention}(?:{_WORD}?\s*{name})*"
        self._described = rf"{_WORD}{{0,3}},?\s*{cue['relative']}"
        self._subject = rf"({mentions}){self._described}"
        self._yardstick = rf"{cue['compared']}\s*{mentions}"
        self._past = rf"(?s)^.*(?:{cue['turns']}|[,;:，；]|{self._yardstick})"

    def flag(self, product: pl.Expr, is_overall: pl.Expr) -> pl.Expr:
        """`product` is the name of the reviewed product, if known."""
        end = pl.max_horizontal("opinion_start", "aspect_end") - pl.col("sentence_start")
        before = pl.col("sentence").str.head(end.clip(0)).str.tail(_REACH)
        clause = (
            pl.when(before.str.contains(self._mention))
            .then(before)
            .str.replace_all(self._subject, "; $1")
            .str.replace(self._past, "")
        )
        # A "Leica lens" may be a part of the product.
        is_part = ~is_overall & pl.col("aspect").str.contains(f"{self._brand}|{_MODEL}")
        is_other = _is_other(clause, product, _MODEL) | _is_other(clause, product, self._brand)
        return (
            clause.str.contains(self._earlier) | (is_other & ~is_part.fill_null(False))
        ).fill_null(False)


_CUES = ("earlier", "other", "compared", "relative", "turns", "determiners")


def _is_other(clause: pl.Expr, product: pl.Expr, name: str) -> pl.Expr:
    """Whether the clause and the product both have such a name, and not the same one."""
    named = clause.str.extract(name, 0)
    known = pl.when(named.is_not_null()).then(product)
    is_own = _squeeze(known).str.contains(_squeeze(named), literal=True)
    return (known.str.contains(name) & ~is_own).fill_null(False)


def _squeeze(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("[- ]", "")
