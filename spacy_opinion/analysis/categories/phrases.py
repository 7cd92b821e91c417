"""Phrases as stems, and the search for listed terms in them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

import polars as pl

from ...lang.inflection import stem
from ...lang.zh import fold_script
from .file import read_bundled

Stems = tuple[str, ...]

_HAN = "\u3400-\u9fff"
# A Chinese character, or a word with its marks and any model number: "p&s", "tg-2".
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}](?:[^\W_{_HAN}]|[&\u0300-\u0dff]|-(?=\d))*")
_POSSESSIVE = re.compile(r"['’]s\b")
_MODEL_NUMBER = re.compile(r"[a-z]{1,5}-?\d+[a-z]{0,3}\d?|\d+d?|ii+|iv")
EDGE = r"(?-u:\b)"  # of a Latin word, which may touch Chinese; far quicker than Unicode's
_LONGEST_PHRASE = 24  # words; the last ones hold the head


class Splitter:
    """Splits phrases so that a term matches whatever its case, number, script and spacing."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.fold: Callable[[str], str] = fold_script if lang == "zh" else str
        self._stem = cache(stem if lang == "en" else str)
        self.cues = defaultdict(list, read_bundled(lang, "category_cues").aspects)
        self.generic = set(map(self.key, self.cues["generic"]))

    def fold_column(self, text: pl.Expr) -> pl.Expr:
        """`fold` for Chinese characters, without Python for each row."""
        return text.str.replace_many(_simplified_forms()) if self.lang == "zh" else text

    def words(self, phrase: str) -> list[str]:
        plain = unicodedata.normalize("NFKC", phrase).lower()
        return _WORD.findall(_POSSESSIVE.sub("", plain))[-_LONGEST_PHRASE:]

    def stems(self, phrase: str) -> Stems:
        return tuple(map(self._stem, self.words(self.fold(phrase))))

    def key(self, phrase: str) -> str:
        """One string for "view finders" and "Viewfinder"."""
        return "".join(self.stems(phrase))


@cache
def _simplified_forms() -> dict[str, str]:
    characters = "".join(map(chr, range(ord(_HAN[0]), ord(_HAN[-1]) + 1)))
    pairs = zip(characters, fold_script(characters), strict=True)
    return {old: new for old, new in pairs if old != new}


def find_terms(stems: Stems, keys: Collection[str]) -> Iterator[tuple[str, int, int]]:
    """Each listed run of words with its start and end: the last first, then the longest."""
    for end in range(len(stems), 0, -1):
        for start in range(end):
            if (key := "".join(stems[start:end])) in keys:
                yield key, start, end


def without_model_number(stems: Stems) -> Stems:
    """ "Nikon D7100" is about "Nikon"."""
    while stems and _MODEL_NUMBER.fullmatch(stems[-1]):
        stems = stems[:-1]
    return stems


def any_of(phrases: Iterable[str]) -> str:
    """A polars pattern for these whole words in any case. For none, it matches nothing."""
    patterns = [
        re.escape(phrase)
        if is_han(phrase)
        else EDGE + re.escape(phrase).replace("'", "['’]") + EDGE
        for phrase in sorted(phrases, key=len, reverse=True)
    ]
    return f"(?i:{'|'.join(patterns)})" if patterns else r"[^\s\S]"


def is_han(word: str) -> bool:
    return re.match(f"[{_HAN}]", word) is not None
