"""Feature templates, as the config spells them.

word[0]                   this word, paired with this tag
word[-1]+pos[-1]          the previous word together with its part of speech
word[0]@previous          this word, paired with this tag and the one before
bias                      nothing but this tag
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from ..chain import FAMILIES
from ..chain.jit import Array, kernel
from ..errors import OpinionError
from .attributes import SPELLING_ATTRIBUTES, hashed
from .hashing import hash_string, mix
from .words import Words

_TERM = re.compile(r"(\w+)\[([+-]?\d{1,2})\]")
_JOIN = re.compile(r"(?<=\])\+")
_BEFORE, _AFTER = np.uint64(1), np.uint64(2)  # stand in for values outside the sentence


class Templates:
    def __init__(self, names: Sequence[str], supplied: Sequence[str] = ()) -> None:
        """`supplied` names further attributes, whose values the caller of `keys` works out."""
        self.names = list(dict.fromkeys(name.replace(" ", "") for name in names))
        parsed = [_parse(name, supplied) for name in self.names]
        self.families = [family for _, family in parsed]
        used = {attribute for terms, _ in parsed for attribute, _ in terms}
        self.uses_pos = "pos" in used
        self._spelling = sorted(used & SPELLING_ATTRIBUTES.keys())
        self._supplied = sorted(used & set(supplied))
        columns = [*self._spelling, *self._supplied, "pos"]
        terms = [(columns.index(name), offset) for terms, _ in parsed for name, offset in terms]
        self._terms = np.array(terms, np.int64).reshape(-1, 2)
        self._first_term = np.cumsum([0, *(len(terms) for terms, _ in parsed)])
        self._seeds = np.array([hash_string(name) for name in self.names], np.uint64)

    def keys(
        self, words: Words, pos: Array | None = None, supply: Callable[[str], Array] | None = None
    ) -> Array:
        """[N, templates] a hash of each template and its values at each word."""
        keys = np.empty((len(words), len(self.names)), np.uint64)
        if self.names:
            values = words.describe(hashed(*self._spelling))
            others = [supply(name) for name in self._supplied] if supply else []
            others += [pos] if self.uses_pos and pos is not None else []
            assert len(others) == len(self._supplied) + self.uses_pos
            if others:
                values = np.column_stack([values, *others])
            _fill_keys(values, words.sentences, self._seeds, self._first_term, self._terms, keys)
        return keys


def _parse(name: str, supplied: Sequence[str]) -> tuple[list[tuple[str, int]], str | None]:
    body, marked, family = name.partition("@")
    if marked and family not in FAMILIES:
        raise OpinionError(f"Template {name!r}: after '@' comes one of {', '.join(FAMILIES)}.")
    terms = []
    known = [*SPELLING_ATTRIBUTES, "pos", *supplied]
    for term in [] if body == "bias" else _JOIN.split(body):
        match = _TERM.fullmatch(term)
        if not match or match[1] not in known:
            raise OpinionError(
                f"Template {name!r}: {term!r} should be an attribute and an offset, such as "
                f"word[-1]. The attributes are {', '.join(known)}."
            )
        terms.append((match[1], int(match[2])))
    return terms, family or None


@kernel
def _fill_keys(
    values: Array, sentences: Array, seeds: Array, first_term: Array, terms: Array, keys: Array
) -> None:
    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence], sentences[sentence + 1]
        for word in range(first, last):
            for template in range(len(seeds)):
                key = seeds[template]
                for term in range(first_term[template], first_term[template + 1]):
                    other = word + terms[term, 1]
                    if first <= other < last:
                        key = mix(key, values[other, terms[term, 0]])
                    else:
                        key = mix(key, _BEFORE if other < first else _AFTER)
                keys[word, template] = key
