"""What a word's sentence and document tell about it, as attributes for feature templates."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from ..chain.jit import Array, kernel
from . import word_table
from .attributes import hashed
from .hashing import GOLDEN, hash_string
from .negated_words import negated_words
from .pos_source import PosSource
from .templates import Templates
from .words import Words

_LANDMARKS = ("proposal", "opinion", "verb", "pause")
# to_verb and from_verb are distances to the nearest verb of the sentence, ahead and behind;
# next_verb and last_verb are those words.
_RELATIONS = ("to", "from", "next", "last")
ATTRIBUTES = (
    *word_table.ATTRIBUTES, "opinion", "quoted", "place", "repeats", "in_lead", "unmarked",
    "negated",
    *(f"{relation}_{landmark}" for relation in _RELATIONS for landmark in _LANDMARKS),
)  # fmt: skip

_STEPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])  # counts between two steps look alike
_VERB_TAGS = np.array([hash_string(tag) for tag in ("MD", "VB", "VBD", "VBP", "VBZ", "v")], "u8")
_ADJECTIVE_TAGS = np.array([hash_string(tag) for tag in ("JJ", "JJR", "a", "ad", "an")], "u8")
_PAUSES = frozenset(",:;—–.?!。")
_OPENS, _CLOSES, _STRAIGHT = 1, 2, 3
_QUOTES = {
    **dict.fromkeys(("“", "„", "«", "``"), (_OPENS, 0)), "‘": (0, _OPENS),
    **dict.fromkeys(("”", "»", "''"), (_CLOSES, 0)), "’": (0, _CLOSES),
    '"': (_STRAIGHT, 0), "'": (0, _STRAIGHT),
}  # fmt: skip


class Context:
    """Each array has a value for each word, and is worked out when first asked for."""

    def __init__(self, words: Words, pos_source: PosSource) -> None:
        self.words, self._pos_source = words, pos_source
        self.unmarked = np.zeros(len(words), int)  # set in training: the roles that gold leaves out
        self.table = word_table.bundled_table(words.docs[0].lang_)
        self._known = dict(
            zip(word_table.ATTRIBUTES, words.describe(self.table.describe).T, strict=True)
        )

    def keys(self, names: Sequence[str], words: Words | None = None) -> Array:
        """[N, templates] `words` may be the same ones, cut into other sequences."""
        templates = make_templates(tuple(names))
        pos = self.pos if templates.uses_pos else None
        return templates.keys(words or self.words, pos, lambda name: self[name].astype(np.uint64))

    def __getitem__(self, name: str) -> Array:
        if name not in self._known:
            relation, _, landmark = name.partition("_")
            if relation in _RELATIONS:
                self._locate(landmark)
            else:
                self._known[name] = getattr(self, name)
        return self._known[name]

    @cached_property
    def pos(self) -> Array:
        return self._pos_source.read(self.words)

    @cached_property
    def doc_of(self) -> Array:
        return np.arange(len(self.words.docs)).repeat(np.diff(self.words.doc_bounds))

    @property
    def opinion(self) -> Array:
        return self["sign"] != 0

    @property
    def negated(self) -> Array:
        """Whether it is an opinion word or an adjective that a negator reverses."""
        may_judge = self["opinion"] | (self.pos[:, None] == _ADJECTIVE_TAGS).any(axis=1)
        return negated_words(self.words.docs[0].lang_)(self.words, may_judge)

    @property
    def lean(self) -> Array:
        """An opinion word's sign, after negation."""
        return np.where(self["negated"], -self["sign"], self["sign"])

    @property
    def verb(self) -> Array:
        return (self.pos[:, None] == _VERB_TAGS).any(axis=1)

    @property
    def pause(self) -> Array:
        return self.words.describe(_describe_pauses)

    @property
    def quoted(self) -> Array:
        """Whether the word is in a quotation, which may have opened in an earlier sentence."""
        words, quoted = self.words, np.empty(len(self.words), bool)
        marks = words.describe(_describe_quotes)
        _follow_quotes(marks, words.starts, words.ends, words.doc_bounds, quoted)
        return quoted

    @property
    def place(self) -> Array:
        words = self.words
        return _STEPS.searchsorted(np.arange(len(words)) - words.sentences[words.sentence_of])

    @property
    def repeats(self) -> Array:
        """How often its document has the word: what a text is about is what it judges."""
        return _STEPS.searchsorted(np.bincount(self._mentions)[self._mentions])

    @property
    def in_lead(self) -> Array:
        """Whether the document's first sentence has the word."""
        sentence_of = self.words.sentence_of
        leads = sentence_of == sentence_of[self.words.doc_bounds[self.doc_of]]
        return np.bincount(self._mentions, leads)[self._mentions] > 0

    @cached_property
    def _folded(self) -> Array:
        return self.words.describe(hashed("word"))[:, 0]

    @cached_property
    def _mentions(self) -> Array:
        """A number that a document's occurrences of a word share."""
        keys = self._folded + self.doc_of.astype(np.uint64) * GOLDEN
        return np.unique(keys, return_inverse=True)[1]

    def _locate(self, landmark: str) -> None:
        found = np.zeros((len(_RELATIONS), len(self.words)), np.uint64)
        _find_nearest(self[landmark].astype(bool), self._folded, self.words.sentences, found)
        found[:2] = _STEPS.searchsorted(found[:2].astype(np.int64))
        self._known |= {f"{name}_{landmark}": found[n] for n, name in enumerate(_RELATIONS)}


@cache
def make_templates(names: tuple[str, ...]) -> Templates:
    return Templates(names, ATTRIBUTES)


def _describe_pauses(spellings: list[str]) -> Array:
    return np.array([text[0] in _PAUSES for text in spellings], bool)


def _describe_quotes(spellings: list[str]) -> Array:
    """[spellings, 2] what each does as a double and as a single quotation mark."""
    return np.array([_QUOTES.get(text, (0, 0)) for text in spellings], np.int64).reshape(-1, 2)


@kernel
def _follow_quotes(marks: Array, starts: Array, ends: Array, docs: Array, quoted: Array) -> None:
    for doc in range(len(docs) - 1):
        first, last = docs[doc], docs[doc + 1]
        in_double = in_single = False
        for word in range(first, last):
            double, single = marks[word, 0], marks[word, 1]
            if double or single:
                joins_left = word > first and ends[word - 1] == starts[word]
                joins_right = word + 1 < last and ends[word] == starts[word + 1]
                leads = joins_right and not joins_left
                if double == _STRAIGHT:
                    in_double = not in_double if joins_left == joins_right else leads
                elif double:
                    in_double = double == _OPENS
                # An apostrophe can pass for a single mark, so any double mark ends the doubt.
                in_single = single == _OPENS or (single == _STRAIGHT and leads)
            quoted[word] = in_double or in_single


@kernel
def _find_nearest(is_landmark: Array, folded: Array, sentences: Array, found: Array) -> None:
    """Fill `found` with the _RELATIONS; they stay zero where there is no landmark."""
    for sentence in range(len(sentences) - 1):
        first, last = sentences[sentence], sentences[sentence + 1]
        ahead = behind = -1
        for step in range(last - first):
            word = last - 1 - step
            if ahead >= 0:
                found[0, word], found[2, word] = ahead - word, folded[ahead]
            ahead = word if is_landmark[word] else ahead
            word = first + step
            if behind >= 0:
                found[1, word], found[3, word] = word - behind, folded[behind]
            behind = word if is_landmark[word] else behind
