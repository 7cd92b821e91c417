"""What is known of a language's words before any label is read: vectors, clusters and lexicons."""

from functools import cache
from importlib.resources import files

import numpy as np
from spacy.lang.lex_attrs import like_num

from .. import weights
from ..chain.jit import Array
from ..weights import State, take_array
from ..weights.bundled import is_bundled
from .attributes import fold
from .hashing import hash_string

KIND = "words"
WIDTH = 64
UNIT = 256  # the length of a stored vector
ATTRIBUTES = ("row", "cluster", "subcluster", "sign", "proposal", "number")
_CHINESE_NUMERALS = "零〇一二两三四五六七八九十百千万亿分之点"


class WordTable:
    """Words are known by a 32-bit hash. Similar ones may share a row; row 0 is for the unknown."""

    def __init__(self, lang: str, state: State) -> None:
        self.vectors = take_array(state, "vectors", np.int8, (None, WIDTH))
        self._clusters = take_array(state, "clusters", np.int64, (len(self.vectors), 2))
        self._keys = take_array(state, "keys", np.uint32, (None,))
        self._rows = take_array(state, "rows", np.int64, self._keys.shape, below=len(self.vectors))
        self._signs = take_array(state, "signs", np.int64, self._keys.shape)
        self._proposals = read_proposals(lang)

    def describe(self, spellings: list[str]) -> Array:
        """[spellings, ATTRIBUTES]"""
        folded = [fold(text) for text in spellings]
        keys = word_keys(folded)
        places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        is_known = self._keys[places] == keys
        rows, signs = self._rows[places] * is_known, self._signs[places] * is_known
        flags = [(text in self._proposals, _is_number(text)) for text in folded]
        columns = rows, self._clusters[rows], signs, np.array(flags, np.int64).reshape(-1, 2)
        return np.column_stack(columns)


def word_keys(folded: list[str]) -> Array:
    return np.array([hash_string(text) for text in folded], np.uint64).astype(np.uint32)


@cache
def bundled_table(lang: str) -> WordTable:
    """A language without a table still trains, on what the spellings tell."""
    if not is_bundled(KIND, lang):
        shapes = {"vectors": (1, WIDTH), "clusters": (1, 2), "keys": 1, "rows": 1, "signs": 1}
        return WordTable(lang, {name: np.zeros(shape, np.uint8) for name, shape in shapes.items()})
    with weights.loading(KIND, weights.read_bundled(KIND, lang), "The bundled word table") as state:
        return WordTable(lang, state)


@cache
def read_proposals(lang: str) -> frozenset[str]:
    path = files("spacy_opinion.lang") / f"{lang}_proposals.txt"
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def _is_number(text: str) -> bool:
    is_chinese = len(text) > 1 and text != "十分" and not text.strip(_CHINESE_NUMERALS)
    return text[0].isdigit() or like_num(text) or is_chinese
