"""Where the sentences of the sentence-level subtasks begin and end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from ..chain.jit import Array
from ..records.sentence_labels import Offsets
from .word_table import read_proposals
from .words import WordReader, Words

_STRAIGHT_QUOTE, _CLOSING_QUOTE, _SMALL = 1, 2, 3
_LONGEST_ATTRIBUTION = 12  # words


class SentenceReader:
    """Reads batches of Docs as Words, keeping the sentence boundaries of a Doc that has some."""

    def __init__(self, lang: str) -> None:
        self._read_words = WordReader(chinese_words=True)
        self._proposals = read_proposals(lang)

    def __call__(self, docs: Sequence[Doc], cuts: Sequence[Array] | None = None) -> Words:
        """`cuts` are each Doc's boundaries, as character offsets, in place of any others."""
        words = self._read_words(docs)
        opens = np.zeros(len(words) + 1, bool)
        opens[_mend_quotations(words, words.describe(self._describe_proposals))] = True
        for n, (first, last) in enumerate(pairwise(words.doc_bounds.tolist())):
            given = _own_cuts(docs[n]) if cuts is None else cuts[n]
            if given is not None:
                opens[first:last] = False
                opens[first + words.starts[first:last].searchsorted(given)] = True
        opens[words.doc_bounds] = True
        return replace(words, sentences=opens.nonzero()[0])

    def _describe_proposals(self, spellings: list[str]) -> Array:
        return np.array([text in self._proposals for text in spellings], bool)


def doc_sentences(words: Words) -> Array:
    """[docs + 1] bounds among the sentences."""
    return words.sentences.searchsorted(words.doc_bounds)


def sentence_offsets(words: Words) -> list[list[Offsets]]:
    """The first and last character of each sentence of each Doc."""
    starts, ends = words.starts[words.sentences[:-1]], words.ends[words.sentences[1:] - 1]
    offsets = list(zip(starts.tolist(), ends.tolist(), strict=True))
    return [offsets[first:last] for first, last in pairwise(doc_sentences(words).tolist())]


def _own_cuts(doc: Doc) -> Array | None:
    if not doc.has_annotation("SENT_START"):
        return None
    starts, opens = doc.to_array([IDX, SENT_START]).astype(np.int64).T
    return starts[opens == 1]


def _mend_quotations(words: Words, is_proposal: Array) -> Array:
    """Reviews quote little, so the word reader's cuts take no care of quotation marks."""
    cuts = words.sentences[:-1]
    if not len(cuts):
        return cuts
    kinds = np.append(words.describe(_describe_kind), 0)
    is_attached = words.starts[cuts] == words.ends[cuts - 1]
    cuts = cuts + (is_attached & (kinds[cuts] == _STRAIGHT_QUOTE))
    # "Why?" she asked. "Why?" Ann Li asked. “不行。”李安说。
    ends = words.sentences[1:]
    attributes = is_proposal[(ends - 2).clip(min=0)] & (ends - cuts <= _LONGEST_ATTRIBUTION)
    follows_quote = np.isin(kinds[cuts - 1], (_STRAIGHT_QUOTE, _CLOSING_QUOTE))
    return cuts[~(follows_quote & (attributes | (kinds[cuts] == _SMALL)))]


def _describe_kind(spellings: list[str]) -> Array:
    marks = {'"': _STRAIGHT_QUOTE, "'": _STRAIGHT_QUOTE, "”": _CLOSING_QUOTE, "’": _CLOSING_QUOTE}
    return np.array([marks.get(s, _SMALL * s[0].islower()) for s in spellings], np.int64)
