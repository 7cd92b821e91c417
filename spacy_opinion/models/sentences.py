"""Where the sentences of the sentence-level subtasks begin and end."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from ..chain.jit import Array
from ..records.sentence_labels import Offsets
from ..records.store import make_span
from .word_table import read_proposals
from .words import LONGEST_SENTENCE, WordReader, Words

_LONGEST_ATTRIBUTION = 12  # words
_LONGEST_TITLE = 20  # words, in 《》

_BEFORE_NAME = (
    "Adm Amb Asst Atty Brig Capt Cdr Cmdr Col Cpl Det Dr Fr Ft Gen Gov Govs Hon Insp Lt Maj Messrs "
    "Mr Mrs Ms Msgr Mt Pfc Pres Prof Pvt Rep Reps Rev Rt Sen Sens Sgt Spc St Supt "
    "approx cf e.g i.e v vs"
)
# The kinds of word that bear on a cut. A word may be of several.
_LISTS = {
    "dot": ".",
    "pause": ", :",
    "bracket": ")",
    "straight": "\" ' ''",
    "opening": "\" ' “ ‘ ``",
    "closing": "\" ' ” ’ ''",
    "opens_title": "《",
    "closes_title": "》 !》 ?》",
    "particle": "的 之类",
    "asks": "问 问道 反问 答道 回答",
    "before_name": " ".join(f"{word} {word}." for word in _BEFORE_NAME.split()),
    "before_number": "Art Ch Fig Figs NO No Nos Rs Sec Vol est fig p para pp vol",
    "short_form": "Assn Ave Blvd Co Corp Cos Dept Inc Jr Ltd Pte Pty Rd Sr Tex Univ",
    "opener": "A After Although And As At But He Her His However I If In It Its Nobody On She "
    "That The Their There These They This Those We What When While You",
    "unfinished": ", a an and as at by for from in of on or that the to told with",
}
_SHAPES = {
    "capitalised": re.compile("[A-ZÀ-Þ].*"),
    "suffix": re.compile(r"(?!I$)[A-Z]{1,3}\.?|Com"),  # of a ticker or an address
    "number": re.compile(r"[$£€]|\d.*"),
    "list_number": re.compile(r"\d\d?"),
    "initials": re.compile(r"[A-Z](\.[A-Z])*"),
    "dotted": re.compile(r"[A-Za-z][A-Za-z.]*\."),  # an abbreviation that the tokenizer knows
}
_BITS = {kind: 1 << n for n, kind in enumerate(("small", *_LISTS, *_SHAPES))}
_LISTED = {
    word: sum(_BITS[kind] for kind, listed in _LISTS.items() if f" {word} " in f" {listed} ")
    for word in " ".join(_LISTS.values()).split()
}


class SentenceReader:
    """Reads batches of Docs as Words, keeping the sentence boundaries of a Doc that has some."""

    def __init__(self, lang: str) -> None:
        self._read_words = WordReader(chinese_words=True)
        self._proposals = read_proposals(lang)

    def __call__(self, docs: Sequence[Doc], cuts: Sequence[Array] | None = None) -> Words:
        """`cuts` are each Doc's boundaries, as character offsets, in place of any others."""
        words = self._read_words(docs)
        opens = np.zeros(len(words) + 1, bool)
        if len(words):
            opens[_mend_cuts(words, words.describe(self._describe_proposals))] = True
        for n, (first, last) in enumerate(pairwise(words.doc_bounds.tolist())):
            starts = words.starts[first:last]
            if cuts is not None:
                opens[first:last] = False
                opens[first + starts.searchsorted(cuts[n])] = True
            elif docs[n].has_annotation("SENT_START"):
                # Doc.from_docs marks only its joints, and leaves the other tokens undecided (0).
                tokens, marks = docs[n].to_array([IDX, SENT_START]).astype(np.int64).T
                opens[first:last] &= marks[tokens.searchsorted(starts, "right") - 1] == 0
                opens[first + starts.searchsorted(tokens[marks == 1])] = True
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


class _Places:
    """Places between words, and the kinds of word around them."""

    def __init__(self, words: Words, places: Array) -> None:
        self.words, self.places = words, places
        self.docs = words.doc_bounds.searchsorted(places, "right") - 1
        self._kinds = words.lexicon.table(_describe_kinds)

    def has(self, offset: int, *kinds: str) -> Array:
        """Whether the word is of one of these kinds. Offset 0 is the word after the place."""
        bits = sum(_BITS[kind] for kind in kinds)
        return self._kinds[self.words.types.take(self.places + offset, mode="clip")] & bits > 0

    def is_glued(self, offset: int) -> Array:
        """Whether no space comes before the word."""
        at, words = self.places + offset, self.words
        return words.starts.take(at, mode="clip") == words.ends.take(at - 1, mode="clip")

    def count_line_breaks(self, among: Array) -> Array:
        """Zero but `among` these places, since it takes the Doc's text."""
        words, counts = self.words, np.zeros(len(self.places), np.int64)
        for n in (among & ~self.is_glued(0)).nonzero()[0].tolist():
            start, end = int(words.ends[self.places[n] - 1]), int(words.starts[self.places[n]])
            span = make_span(words.docs[self.docs[n]], start - 1, end + 1)
            gap = span.text[start - span.start_char : end - span.start_char]
            counts[n] = gap.count("\n") or gap.count("\r")
        return counts


def _mend_cuts(words: Words, is_proposal: Array) -> Array:
    """The word reader's cuts suit reviews, which have few quotations and abbreviations."""
    cuts = words.sentences[:-1]
    for _ in range(2):  # a quotation may end inside another
        at = _Places(words, cuts)
        cuts = cuts + (at.has(0, "straight") & at.is_glued(0) & (cuts < len(words)))
    cuts = np.union1d(cuts, words.doc_bounds)
    at = _Places(words, cuts[:-1])
    is_inner = at.places > words.doc_bounds[at.docs]
    in_line = _follows_abbreviation(at) | _follows_quotation(at, is_proposal) | _is_in_title(at)
    is_wrapped = at.has(-1, "unfinished", "before_name")
    is_false = is_inner & (in_line | is_wrapped)
    is_false &= at.count_line_breaks(is_false) <= is_wrapped
    cuts = np.union1d(np.delete(cuts, is_false.nonzero()[0]), _find_hidden_stops(words))
    places = np.arange(len(words)) - cuts[:-1].repeat(np.diff(cuts))
    return (places % LONGEST_SENTENCE == 0).nonzero()[0]


def _follows_abbreviation(at: _Places) -> Array:
    is_small = at.has(0, "small")
    # Where sentences start with capitals, a small letter starts none: "Yahoo! shares".
    is_cased = np.bincount(at.docs, at.has(0, "capitalised").astype(int) - is_small)[at.docs] >= 0
    is_abbreviation = (
        at.has(-2, "before_name")  # Lt. Li
        | at.has(-2, "before_number") & at.has(0, "number")  # No. 1
        | at.has(-2, "short_form", "initials") & ~at.has(0, "opener", "opening")  # Park Ave. West
        | at.has(-2, "list_number") & np.isin(at.places - 2, at.places) & ~at.has(0, "number")
        | at.is_glued(0) & at.has(0, "small", "suffix")  # VZ.N
    )
    is_bracketed = at.has(-2, "dot") & at.has(-1, "bracket") & at.is_glued(0)  # (Sharp Corp.)和
    is_dotted = at.has(-1, "dot") & at.is_glued(-1)
    return is_dotted & is_abbreviation | is_bracketed | is_small & is_cased


def _follows_quotation(at: _Places, is_proposal: Array) -> Array:
    """As in: "Why?" she asked. "Why?" Ann Li asked. “不行。”李安说。"""
    ends = np.append(at.places[1:], len(at.words))
    attributes = is_proposal[(ends - 2).clip(min=0)] | _Places(at.words, ends).has(-2, "asks")
    attributes &= ends - at.places <= _LONGEST_ATTRIBUTION
    # 他说：“好。” has its speaker already.
    marks = _Places(at.words, _find(at.words, "opening"))
    introduced = marks.places[marks.has(-1, "pause") & marks.is_glued(1)]
    has_speaker = np.diff(introduced.searchsorted(at.places), prepend=0) > 0
    attributes &= ~has_speaker & ~at.has(0, "opening")
    return at.has(-1, "closing") & (attributes | at.has(0, "small", "particle", "pause", "dot"))


def _is_in_title(at: _Places) -> Array:
    """As in 《你好！李焕英》."""
    far = len(at.words) + _LONGEST_TITLE
    opens = np.append(-far, _find(at.words, "opens_title"))
    closes = np.append(_find(at.words, "closes_title"), far)
    opened = opens[opens.searchsorted(at.places) - 1]
    closed = closes[closes.searchsorted(opened)]
    first, last = at.words.doc_bounds[at.docs], at.words.doc_bounds[at.docs + 1]
    is_near = (first <= opened) & (closed < np.minimum(last, opened + _LONGEST_TITLE))
    return is_near & (at.places <= closed)


def _find_hidden_stops(words: Words) -> Array:
    """Where an abbreviation's dot ends the sentence too: "in the U.S. The firm"."""
    at = _Places(words, _find(words, "dotted") + 1)
    opens = at.has(0, "opener") | at.has(0, "opening") & ~at.is_glued(0) & at.has(1, "opener")
    return at.places[opens & ~at.has(-1, "before_name")]


def _find(words: Words, kind: str) -> Array:
    return (words.describe(_describe_kinds) & _BITS[kind]).nonzero()[0]


def _describe_kinds(spellings: list[str]) -> Array:
    return np.array([_LISTED.get(text, 0) | _shape_bits(text) for text in spellings], np.int64)


def _shape_bits(text: str) -> int:
    bits = _BITS["small"] * (text[0].islower() and text.islower())
    if text.isalpha() and not text[0].isupper():  # most words, and they have no other shape
        return bits
    return bits + sum(_BITS[kind] for kind, shape in _SHAPES.items() if shape.fullmatch(text))
