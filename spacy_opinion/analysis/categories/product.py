"""The words by which reviewers call the product itself, and the brands that they know."""

from collections import Counter
from difflib import get_close_matches

import polars as pl

from .heads import Head

_MOST_BRANDS = 200
_FEWEST_THIS = 2


def find_main_nouns(heads: dict[str, Head], most_after_this: int) -> list[str]:
    """Reviewers write "this camera", but "the lens"."""
    enough = max(_FEWEST_THIS, most_after_this / 5)
    return [key for key, head in heads.items() if head.after_this >= max(enough, head.mentions / 10)]


def find_other_nouns(heads: dict[str, Head]) -> list[str]:
    """Names, and the kinds of product that only some of the reviews are about."""
    return [
        key
        for key, head in heads.items()
        if head.is_name or head.after_this >= max(2 * _FEWEST_THIS, head.mentions / 5)
    ]


def find_brands(opinions: pl.LazyFrame, products: pl.Series, heads: dict[str, Head]) -> list[str]:
    """Names that open a product's name, or else are in none and follow "my old"."""
    words = products.str.to_lowercase().str.extract_all(r"\w+")
    firsts = words.list.first().drop_nulls().unique().sort()
    brands = _find_capitalised(opinions, firsts.filter(firsts.str.contains("^[a-z]{2,}$")))
    in_names = set(words.explode())
    for head in heads.values():
        is_owned = head.is_name and head.after_owned > max(1, head.after_this)
        is_new = is_owned and head.spelling not in in_names
        if is_new and not get_close_matches(head.spelling, brands, cutoff=0.8):  # "Cannon"
            brands.append(head.spelling)
    return brands[:_MOST_BRANDS]


def _find_capitalised(opinions: pl.LazyFrame, words: pl.Series) -> list[str]:
    """Those that reviewers write more often with a capital than without, the commonest first."""
    if words.is_empty():
        return []
    spaced = pl.concat_str(pl.lit(" "), "sentence")
    found = spaced.str.extract_many((" " + words + " ").to_list(), ascii_case_insensitive=True)
    counts = opinions.select(found.explode().drop_nulls().alias("word")).group_by("word").len()
    margins: Counter[str] = Counter()
    for word, count in sorted(counts.collect(engine="streaming").iter_rows()):
        margins[word.strip().lower()] += -count if word.islower() else count
    return [word for word, margin in margins.most_common() if margin > 0]
