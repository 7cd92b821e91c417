"""The words by which reviewers call the product itself, and the brands that they know."""

from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches

import polars as pl

from .heads import Head
from .phrases import Splitter, is_han

_SAMPLE = 100_000  # opinions whose sentences are read
_MOST_BRANDS = 200
_FEWEST_THIS = 4  # below this, "this lens" may be chance


def sample_sentences(opinions: pl.LazyFrame, n_opinions: int, splitter: Splitter) -> pl.Series:
    """With a space for each mark and at each end, so that whole words are quick to find."""
    sample = opinions.filter(pl.col("row") % (1 + n_opinions // _SAMPLE) == 0)
    words = pl.col("sentence").str.replace_many(list(".,;:!?()'’"), [" "])
    spaced = " " + splitter.fold_column(words) + " "
    return sample.unique(["row", "sentence"]).select(spaced).collect(engine="streaming").to_series()


def find_product_nouns(heads: dict[str, Head], most: int, listed: Collection[str]) -> list[str]:
    """Reviewers write "this camera" but "the lens", and they give names a capital.

    `most` is the highest count of "this" before any head. A listed noun is usually a part, and so
    needs more evidence than one that may be the product of a few reviews in a mixed catalogue.
    """

    def is_product(key: str, head: Head) -> bool:
        if key in listed:
            return head.after_this >= max(_FEWEST_THIS, most / 2, head.mentions / 10)
        share = 0.1 if head.after_this >= most / 5 else 0.2
        return head.is_name or head.after_this >= max(_FEWEST_THIS, share * head.mentions)

    return [key for key, head in heads.items() if is_product(key, head)]


def count_after_this(sentences: pl.Series, nouns: list[str], splitter: Splitter) -> Counter[str]:
    """How often each noun follows "this", be it as an aspect or not."""
    phrases = {
        this + splitter.fold(noun) if is_han(this) else f" {this} {noun}{ending} ": noun
        for this in splitter.cues["this"]
        for noun in nouns
        for ending in ("", "s")
    }
    counts = Counter(dict.fromkeys(nouns, 0))
    for phrase, count in _count(sentences, list(phrases)):
        counts[phrases[phrase.lower()]] += count
    return counts


def find_brands(sentences: pl.Series, products: pl.Series, heads: dict[str, Head]) -> list[str]:
    """Names that open a product's name, or else are in none and follow "my old"."""
    words = products.str.to_lowercase().str.extract_all(r"\w+")
    firsts = {word for word in words.list.first().drop_nulls() if word.isalpha() and word[1:]}
    margins: Counter[str] = Counter()  # of uses with a capital over those without
    for word, count in _count(sentences, [f" {word} " for word in firsts]):
        margins[word.strip().lower()] += -count if word.islower() else count
    brands = [word for word, _ in (+margins).most_common(_MOST_BRANDS)]
    in_names = set(words.explode())
    for head in heads.values():
        is_owned = head.is_name and head.after_owned > max(1, head.after_this)
        is_new = is_owned and head.spelling not in in_names
        if is_new and not get_close_matches(head.spelling, brands, cutoff=0.8):  # "Cannon"
            brands.append(head.spelling)
    return brands


def _count(sentences: pl.Series, phrases: list[str]) -> list[tuple[str, int]]:
    """Each way of writing one of the lower-case phrases, with its count."""
    if not phrases:
        return []
    found = sentences.str.extract_many(phrases, ascii_case_insensitive=True, overlapping=True)
    return sorted(found.explode().drop_nulls().value_counts().iter_rows())
