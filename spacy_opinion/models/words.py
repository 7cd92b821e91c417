"""A batch of Docs as flat arrays of words, cut into sentences.

Models read one sentence at a time. The cuts depend on the spelling alone, so results are the same
whatever else is in the pipeline or the batch.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate

import numpy as np
from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc

from ..chain.jit import Array, kernel, step
from ..lang.markup import BLOCK_TAGS, INLINE_TAGS
from ..lang.zh import split_characters, split_words
from .glued import unglue
from .lexicon import Describe, Lexicon
from .zh_pieces import read_pieces

LONGEST_SENTENCE = 120  # words; longer runs are cut, which keeps all work linear in the text
MOST_CACHED_TYPES = 60_000

_WRAPPED_LINE = 50  # characters; a shorter line was ended on purpose
_LONGEST_TAG = 40  # pieces

_SPACE, _NEWLINE, _PARAGRAPH, _STOP, _ELLIPSIS, _CLOSER, _LOWER, _UPPER, _OTHER = range(9)
_TEXT, _OPENS_TAG, _SLASH, _CLOSES_TAG, _INLINE_NAME, _BLOCK_NAME = range(6)
_IN_MARKUP = {"<": _OPENS_TAG, "/": _SLASH, ">": _CLOSES_TAG}
_TAG_NAMES = re.compile(rf"(?P<block>{BLOCK_TAGS})|{INLINE_TAGS}", re.IGNORECASE)


@dataclass(frozen=True)
class Words:
    """N words; white space and HTML tags are left out."""

    docs: Sequence[Doc]
    lexicon: Lexicon
    types: Array  # [N] numbers in the lexicon
    tokens: Array  # [N] positions among all the batch's tokens; glued words share one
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

    def __init__(self, whole_tokens: bool = False, *, chinese_words: bool = False) -> None:
        """With `whole_tokens`, glued words stay as one.

        Chinese is folded to one script, and read in characters unless `chinese_words` is set.
        """
        self._lexicon, self._whole_tokens = Lexicon(), whole_tokens
        # Guessed words swallow the verb after a name, which is the best sign of a holder.
        known_words = partial(split_words, guess=False)
        self._split_chinese = known_words if chinese_words else split_characters

    def __call__(self, docs: Sequence[Doc]) -> Words:
        if self._lexicon.is_spoilt or len(self._lexicon.spellings) > MOST_CACHED_TYPES:
            self._lexicon = Lexicon()
        lexicon = self._lexicon
        if docs[0].lang_ == "zh":
            types, starts, tokens, doc_bounds = read_pieces(docs, lexicon, self._split_chinese)
        else:
            types, starts, tokens, doc_bounds = self._read_tokens(docs, lexicon)
        columns = np.empty((5, len(types) + 1), np.int64)
        layout = lexicon.table(_describe_layout)
        n_words, n_sentences = _cut(types, tokens, starts, layout, doc_bounds, columns)
        types, positions, starts, ends = columns[:4, :n_words]
        sentences = columns[4, : n_sentences + 1]
        return Words(docs, lexicon, types, positions, starts, ends, sentences, doc_bounds)

    def _read_tokens(
        self, docs: Sequence[Doc], lexicon: Lexicon
    ) -> tuple[Array, Array, Array, Array]:
        orths, starts = np.concatenate([doc.to_array([ORTH, IDX]) for doc in docs]).T
        types, starts = lexicon.number(orths, docs[0].vocab.strings), starts.astype(np.int64)
        tokens = np.arange(len(types))
        if not self._whole_tokens:
            types, starts, tokens = unglue(lexicon, types, starts)
        return types, starts, tokens, tokens.searchsorted([0, *accumulate(map(len, docs))])


def _describe_layout(spellings: list[str]) -> Array:
    rows = [(_kind(text), len(text), _part_in_markup(text)) for text in spellings]
    return np.array(rows, np.int64).reshape(-1, 3)


def _part_in_markup(text: str) -> int:
    if name := _TAG_NAMES.fullmatch(text):
        return _BLOCK_NAME if name["block"] else _INLINE_NAME
    return _IN_MARKUP.get(text, _TEXT)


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


@step
def _find_tag(types: Array, starts: Array, layout: Array, first: int, last: int) -> tuple[int, int]:
    """Where the HTML tag that this "<" opens ends, and the kind of space it stands for."""
    name = first + 1 + (first + 1 < last and layout[types[first + 1], 2] == _SLASH)
    is_adjacent = name < last and starts[name] - starts[first] == name - first
    if is_adjacent and layout[types[name], 2] >= _INLINE_NAME:
        for piece in range(name + 1, min(last, name + _LONGEST_TAG)):
            if layout[types[piece], 2] == _CLOSES_TAG:
                return piece + 1, _PARAGRAPH if layout[types[name], 2] == _BLOCK_NAME else _SPACE
    return first, _OTHER


@kernel
def _cut(
    types: Array, tokens: Array, starts: Array, layout: Array, doc_bounds: Array, columns: Array
) -> tuple[int, int]:
    """Fill the columns of Words, and turn `doc_bounds` from pieces into words."""
    n_words = n_sentences = first = 0
    for doc in range(1, len(doc_bounds)):
        ended, trailed_off, line_broke, length, line_start, tag_end = True, False, False, 0, 0, 0
        for piece in range(first, doc_bounds[doc]):
            if piece < tag_end:
                continue
            kind, start = layout[types[piece], 0], starts[piece]
            if layout[types[piece], 2] == _OPENS_TAG:
                tag_end, kind = _find_tag(types, starts, layout, piece, doc_bounds[doc])
            if kind <= _PARAGRAPH:
                if kind != _SPACE:
                    ended |= kind == _PARAGRAPH or start - line_start < _WRAPPED_LINE
                    line_broke, line_start = True, start
                continue
            # A long line that goes on with a small letter was only wrapped.
            opens = ended or (trailed_off and kind == _UPPER) or (line_broke and kind != _LOWER)
            if length == 0 or length == LONGEST_SENTENCE or (opens and kind >= _LOWER):
                columns[4, n_sentences] = n_words
                n_sentences += 1
                ended, length = False, 0
            ended |= kind == _STOP
            trailed_off, line_broke = kind == _ELLIPSIS, False
            columns[0, n_words], columns[1, n_words] = types[piece], tokens[piece]
            columns[2, n_words], columns[3, n_words] = start, start + layout[types[piece], 1]
            n_words += 1
            length += 1
        first, doc_bounds[doc] = doc_bounds[doc], n_words
    columns[4, n_sentences] = n_words
    return n_words, n_sentences
