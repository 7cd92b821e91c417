"""What a feature template can ask about a word's spelling."""

import html
from collections.abc import Callable
from functools import cache

import numpy as np
from spacy.lang.lex_attrs import word_shape

from ..chain.jit import Array
from .hashing import hash_string
from .lexicon import Describe

_LONGEST_ESCAPED = 200  # html.unescape fails on a number of thousands of digits


def fold(text: str) -> str:
    """Lower case with plain apostrophes, so that "ISN’T" and "isn't" are one word."""
    if "&" in text and len(text) <= _LONGEST_ESCAPED:
        text = html.unescape(text) or text  # "&#1;" stands for nothing
    return text.lower().replace("’", "'").replace("´", "'").replace("`", "'")


def _shape(text: str) -> str:
    if not text.isalpha():
        return word_shape(text)
    return "x" if text.islower() else "X" if text.isupper() else "Xx" if text.istitle() else "xX"


def _normalize(text: str) -> str:
    from ..lang.normalize import normalize  # its dictionaries are slow to load

    return normalize(text)


SPELLING_ATTRIBUTES: dict[str, Callable[[str], str]] = {
    "word": fold,
    "norm": _normalize,
    "shape": _shape,
    "prefix1": lambda text: text[:1].lower(),
    "prefix2": lambda text: text[:2].lower(),
    "prefix3": lambda text: text[:3].lower(),
    "prefix5": lambda text: text[:5].lower(),
    "suffix1": lambda text: text[-1:].lower(),
    "suffix2": lambda text: text[-2:].lower(),
    "suffix3": lambda text: text[-3:].lower(),
    "suffix4": lambda text: text[-4:].lower(),
}


@cache
def hashed(*names: str) -> Describe:
    """Describes each spelling by the hashes of these attributes."""
    functions = [SPELLING_ATTRIBUTES[name] for name in names]

    def describe(spellings: list[str]) -> Array:
        hashes = [hash_string(function(text)) for text in spellings for function in functions]
        return np.array(hashes, np.uint64).reshape(len(spellings), len(names))

    return describe
