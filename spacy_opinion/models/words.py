"""A batch of Docs as flat arrays of words, cut into sentences.

Models read one sentence at a time. The cuts depend on the spelling alone, so results are the same
whatever else is in the pipeline or the batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc

from ..chain.jit import Array, kernel
from .lexicon import Describe, Lexicon

LONGEST_SENTENCE = 120  # words; longer runs are cut, which keeps all work linear in the text
MOST_CACHED_TYPES = 60_000

_SPACE, _NEWLINE, _PARAGRAPH, _STOP, _ELLIPSIS, _CLOSER, _LOWER, _UPPER, _OTHER = range(9)


@dataclass(frozen=True)
class Words:
    """N words; white space is left out."""

    docs: Sequence[Doc]
    lexicon: Lexicon
    types: Array  # [N] numbers in the lexicon
    tokens: Array  # [N] positions among all the batch's tokens
    starts: Array  # [N] character offsets in the word's Doc
    ends: Array  # [N]
    sentences: Array  # [sentences + 1] bounds
    doc_bounds: Array  # [docs + 1]

    def __len__(self) -> int:
        return len(self.types)

    def describe(self, describe: Describe) -> Array:
        """[N, ...] what `describe` says of each word's spelling."""
        return self.lexicon.table(describe).take(self.types, axis=0)

    @cached_property
    def sentence_of(self) -> Array:
        """[N] each word's sentence."""
        return np.arange(len(self.sentences) - 1).repeat(self.sentences[1:] - self.sentences[:-1])

    def keeping_whole(self, firsts: Array, lasts: Array) -> "Words":
        """The same words, with no sentence ending inside one of these sorted, disjoint runs."""
        opened = np.searchsorted(firsts, self.sentences, "left")
        closed = np.searchsorted(lasts, self.sentences, "right")
        return replace(self, sentences=self.sentences[opened == closed])


class WordReader:
    """Reads batches of Docs, and remembers a bounded number of word types between them."""

    def __init__(self) -> None:
        self._lexicon = Lexicon()

    def __call__(self, docs: Sequence[Doc]) -> Words:
        if len(self._lexicon.spellings) > MOST_CACHED_TYPES:
            self._lexicon = Lexicon()
        lexicon = self._lexicon
        tokens = np.concatenate([doc.to_array([ORTH, IDX]) for doc in docs])
        types = lexicon.number(tokens[:, 0], docs[0].vocab.strings)
        doc_bounds = np.array([0, *map(len, docs)]).cumsum()
        columns = np.empty((5, len(types) + 1), np.int64)
        layout = lexicon.table(_describe_layout)
        n_words, n_sentences = _cut(tokens, types, layout, doc_bounds, columns)
        types, positions, starts, ends = columns[:4, :n_words]
        sentences = columns[4, : n_sentences + 1]
        return Words(docs, lexicon, types, positions, starts, ends, sentences, doc_bounds)


def _describe_layout(spellings: list[str]) -> Array:
    return np.array([(_kind(text), len(text)) for text in spellings], np.int64).reshape(-1, 2)


def _kind(text: str) -> int:
    if text[0].isalpha():
        return _LOWER if text[0].islower() else _UPPER
    if text.isspace():
        return (_SPACE, _NEWLINE, _PARAGRAPH)[min(text.count("\n") or text.count("\r"), 2)]
    if not text.strip(".…") and text != ".":
        return _ELLIPSIS
    if not text.strip(".!?。！？"):
        return _STOP
    return _OTHER if text.strip(")]”’）」』") else _CLOSER


@kernel
def _cut(
    tokens: Array, types: Array, layout: Array, doc_bounds: Array, columns: Array
) -> tuple[int, int]:
    """Fill the columns of Words, and turn `doc_bounds` from tokens into words."""
    n_words = n_sentences = first_token = 0
    for doc in range(1, len(doc_bounds)):
        ended, trailed_off, line_broke, length = True, False, False, 0
        for token in range(first_token, doc_bounds[doc]):
            kind = layout[types[token], 0]
            if kind <= _PARAGRAPH:
                line_broke |= kind == _NEWLINE
                ended |= kind == _PARAGRAPH
                continue
            # A line break before a small letter is taken for wrapping.
            opens = ended or (trailed_off and kind == _UPPER) or (line_broke and kind != _LOWER)
            if length == 0 or length == LONGEST_SENTENCE or (opens and kind >= _LOWER):
                columns[4, n_sentences] = n_words
                n_sentences += 1
                ended, length = False, 0
            ended |= kind == _STOP
            trailed_off, line_broke = kind == _ELLIPSIS, False
            start = np.int64(tokens[token, 1])
            columns[0, n_words], columns[1, n_words] = types[token], token
            columns[2, n_words], columns[3, n_words] = start, start + layout[types[token], 1]
            n_words += 1
            length += 1
        first_token, doc_bounds[doc] = doc_bounds[doc], n_words
    columns[4, n_sentences] = n_words
    return n_words, n_sentences
