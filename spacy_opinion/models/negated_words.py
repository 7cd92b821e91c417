"""Which of a sentence's words a negator reverses."""

from dataclasses import replace
from functools import cache

import numpy as np
import spacy

from ..chain.jit import Array
from ..lang.cues import load_cues
from .attributes import fold
from .negation import Negator
from .scheme import VERDICT
from .words import WordReader, Words


class NegatedWords:
    def __init__(self, lang: str) -> None:
        cues = load_cues(lang)
        # A language without cues may need packages for a tokenizer that would go unused.
        tokenize = spacy.blank(lang if any(cues.values()) else "xx").make_doc
        self._negator = Negator("scope", cues, tokenize)
        self._cues = {fold(phrase) for phrases in cues.values() for phrase in phrases}
        self._read_characters = WordReader() if lang == "zh" else None

    def __call__(self, words: Words, may_judge: Array) -> Array:
        """[N] flags. The lexicons list some cues, such as 没有, which are no verdicts here."""
        verdicts = (may_judge & ~words.describe(self._describe_cues)).nonzero()[0]
        pieces, firsts, lasts = words, verdicts, verdicts + 1
        if self._read_characters:  # jieba joins a Chinese cue to its neighbours
            pieces = self._read_characters(words.docs)
            places = _places(pieces)
            bounds = np.append(places.searchsorted(_places(words)), len(pieces))
            pieces = replace(pieces, sentences=bounds[words.sentences])
            firsts, lasts = bounds[firsts], bounds[lasts]
        negated = np.zeros(len(words), bool)
        negated[verdicts], _ = self._negator(pieces, firsts, lasts, np.full(len(firsts), VERDICT))
        return negated

    def _describe_cues(self, spellings: list[str]) -> Array:
        return np.array([fold(text) in self._cues for text in spellings], bool)


@cache
def negated_words(lang: str) -> NegatedWords:
    return NegatedWords(lang)


def _places(words: Words) -> Array:
    """[N] numbers that rise through the batch, and do not depend on how its text was cut."""
    return words.starts + (np.arange(len(words.docs)) << 32).repeat(np.diff(words.doc_bounds))
