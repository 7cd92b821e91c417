"""One form for the spelling variants, misspellings and plurals of an English word.

No dictionary lists every brand, and most brands are one edit from some word ("Asus", "Tamron").
So a word is corrected only where a typical slip separates it from a common word.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase

from breame.spelling import get_american_spelling
from spacy.lang.en.stop_words import STOP_WORDS
from spellchecker import SpellChecker

from .inflection import NOUN, find_lemmas, inflect

_CACHED_WORDS = 100_000
_LONGEST_WORD = 24
_SHORTEST_CORRECTED = 5
_LONG_WORD = 7  # from here on, a name is seldom one slip from a common word
_MERELY_LISTED, _COMMON = 50, 200  # uses in pyspellchecker's counts
_VOWELS = "aeiouy"
_SOUND_ALIKES = (_VOWELS, "cs", "sz", "mn")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2,}s")  # "DVDs", but "D3s" is a model
_STRETCHED = re.compile(r"(.)\1{2,}")


@lru_cache(_CACHED_WORDS)
def normalize(word: str) -> str:
    """The word in lower case and American spelling, corrected, and singular if it is a plural.

    Pass the word as it was written: capitals help to tell names from misspellings.
    """
    if _PLURAL_ACRONYM.fullmatch(word):
        return word[:-1].lower()
    return _singular(respell(word))


@lru_cache(_CACHED_WORDS)
def respell(word: str) -> str:
    """`normalize`, but plurals stay."""
    lower = word.lower()
    if not (word.isascii() and word.isalpha() and len(word) <= _LONGEST_WORD):
        return lower
    if not (word.islower() or word.istitle() or word.isupper()):  # iPhone, PowerShot
        return lower
    american = _americanize(lower)
    if american != lower or _is_word(lower):
        return american
    shortest = _SHORTEST_CORRECTED if word.islower() else _LONG_WORD
    candidates = _unstretch(lower) or (_undo_slips(lower) if len(word) >= shortest else ())
    return _americanize(_commonest(candidates) or lower)


def is_in_use(word: str) -> bool:
    """False for forms that only a dictionary has, such as "huger"."""
    return _count(word) > _MERELY_LISTED or word in _newer_words()


def _americanize(word: str) -> str:
    # The list of variants includes some that Americans seldom write: "gage", "busses".
    american = get_american_spelling(word)
    return american if _count(american) >= _count(word) else word


def _unstretch(word: str) -> list[str]:
    """Words such as "sooo" and "goood", with each run cut to two letters or to one."""
    if word[1:3] == word[:1] * 2 or not _STRETCHED.search(word):  # "AAA" and "www" are names
        return []
    return [_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)]


def _undo_slips(word: str) -> Iterator[str]:
    """What the writer may have meant. People seldom get the first letter wrong."""
    is_long = len(word) >= _LONG_WORD
    for at in range(1, len(word)):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        if after:
            yield before + after[0] + letter + after[1:]  # recieve
        yield before + letter + letter + after  # excelent
        if letter == before[-1]:
            yield before + after  # usefull
        if is_long:
            yield from (before + missing + letter + after for missing in ascii_lowercase)  # suprise
        if is_long and after:
            if letter in _VOWELS:
                yield before + after  # aperature
            for alikes in _SOUND_ALIKES:
                if letter in alikes:
                    yield from (before + other + after for other in alikes)  # definately


def _singular(word: str) -> str:
    if word in STOP_WORDS:  # "does" is not the plural of "doe"
        return word
    if word in _newer_words():
        return _newer_words()[word]
    nouns = find_lemmas(word).get(NOUN, ())
    if not word.endswith("s"):
        return word if word in nouns or not nouns else nouns[0]  # "mice", but not "data"
    if nouns:
        return nouns[0]
    if len(word) <= 3 or _count(word) < _COMMON or word.endswith(("ss", "us", "is")):
        return word
    # The lemma dictionary lacks many plain nouns: "burgers", "accessories".
    stems = (word[:-1], word[:-2], word[:-3] + "y")
    return _commonest(stem for stem in stems if inflect(stem, NOUN).get("NNS") == word) or word


def _commonest(words: Iterable[str]) -> str | None:
    return max((word for word in words if _count(word) >= _COMMON), key=_count, default=None)


def _count(word: str) -> int:
    return _word_counts().get(word, 0)


def _is_word(word: str) -> bool:
    return word in _word_counts() or word in _newer_words() or bool(find_lemmas(word))


@cache
def _word_counts() -> dict[str, int]:
    counts = SpellChecker().word_frequency.dictionary
    unaccented = {
        unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode(): count
        for word, count in counts.items()
        if not word.isascii()
    }
    return unaccented | counts  # "entrees" is no slip for "entries"


@cache
def _newer_words() -> dict[str, str]:
    """The singular of each form of the nouns that the dictionaries lack."""
    lines = files(__package__).joinpath("newer_nouns.txt").read_text("utf-8").splitlines()
    nouns = [noun for line in lines if not line.startswith("#") for noun in line.split()]
    return {form: noun for noun in nouns for form in inflect(noun, NOUN).values()}
