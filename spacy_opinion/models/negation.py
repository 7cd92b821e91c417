"""Which verdicts a negator reverses.

window  an odd count in the five words before it; intensifiers too (Qi and Chen, section III.G)
scope   a true negator earlier in its clause, unless a nearer verdict has used it up
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..chain.jit import Array, kernel, step
from ..errors import OpinionError
from ..lang.cues import CUE_KINDS, Cues
from ..lang.zh import split_characters
from .attributes import fold
from .scheme import ASPECT, INTENSIFIER, VERDICT
from .words import Words

MODES = ("scope", "window")
_WINDOW = 5  # words
_REACH = 5  # words, not counting fillers, intensifiers or the rest of an aspect
_MOST_CUES = 5  # for one verdict

# A word's part: one for each of CUE_KINDS, in that order, then the others.
_NEGATOR, _NEAR_NEGATOR, _FALSE_NEGATOR, _CLAUSE_END, _EXTENDER, _FILLER = range(6)
_PUNCTUATION, _HYPHEN, _WORD, _CONTINUED = range(6, 10)
_GAP, _GAP_NUMBER, _LONGEST_GAP = "*", 1, 5  # in a phrase, any few words


class _Phrases(NamedTuple):
    """A trie of cue phrases. Node 0 is the root, and word 0 is in no phrase."""

    children: Array  # [nodes, words] 0 where there is none
    kinds: Array  # [nodes] -1 where no phrase ends


class Negator:
    def __init__(self, mode: str | None, cues: Cues, tokenize: Callable[[str], Doc]) -> None:
        """With no mode, nothing is reversed."""
        if mode not in (*MODES, None):
            raise OpinionError(f"The negation mode is 'scope' or 'window', not {mode!r}.")
        self.mode = mode
        is_chinese = tokenize("").lang_ == "zh"
        self._near_reach = 0 if is_chinese else 1
        kinds: Sequence[str] = CUE_KINDS
        if mode == "window":  # in characters, only the other lists tell 非常 and 不错 from negators
            kinds = (*kinds[:2], "false_negators", "fillers") if is_chinese else kinds[:2]

        def split(phrase: str) -> tuple[list[str], ...]:
            if is_chinese:
                return ([piece for piece in split_characters(phrase) if not piece.isspace()],)
            # Tokenizers split "don't" but not "DON'T", so each phrase is known both ways.
            return phrase.split(), [token.text for token in tokenize(phrase.strip())]

        phrases = {
            tuple(map(_bare, words)): CUE_KINDS.index(kind)
            for kind in reversed(kinds)
            for phrase in cues[kind]
            for words in split(phrase)
            if words
        }
        # What holds of "not just" holds of "isn't just" too.
        heads = [
            phrase
            for phrase in phrases
            if phrase[-1].endswith("nt") and phrases[phrase] == _NEGATOR
        ]
        for phrase, kind in list(phrases.items()):
            if phrase[0] == "not" and len(phrase) > 1:
                phrases = {(*head, *phrase[1:]): kind for head in heads} | phrases
        vocabulary = [_GAP, *sorted({word for phrase in phrases for word in phrase} - {_GAP})]
        self._numbers = {word: number for number, word in enumerate(vocabulary, 1)}
        nodes = sorted({(), *(phrase[:n] for phrase in phrases for n in range(len(phrase) + 1))})
        node_of = {node: number for number, node in enumerate(nodes)}
        children = np.zeros((len(nodes), len(vocabulary) + 1), np.int32)
        for node in nodes[1:]:
            children[node_of[node[:-1]], self._numbers[node[-1]]] = node_of[node]
        self._phrases = _Phrases(children, np.array([phrases.get(node, -1) for node in nodes]))

    def __call__(
        self, words: Words, firsts: Array, lasts: Array, roles: Array
    ) -> tuple[Array, Array]:
        """Whether each span is reversed, and rows of (verdict's span, first word, last word)."""
        flipped = np.zeros(len(firsts), bool)
        cues = np.empty((_MOST_CUES * len(firsts), 3), np.int64)
        if self.mode is None:
            return flipped, cues[:0]
        described = words.describe(self._describe)
        _match(described, words.starts, words.sentences, self._phrases)
        openings = words.sentences[words.sentence_of[firsts]]
        is_window, near = self.mode == "window", self._near_reach
        n_cues = _count(described, openings, firsts, lasts, roles, is_window, near, flipped, cues)
        return flipped, cues[:n_cues]

    def _describe(self, spellings: list[str]) -> Array:
        """Each word's number in the trie, and its part unless a phrase gives it another."""
        rows = [(self._numbers.get(word, 0), _part(word)) for word in map(_bare, spellings)]
        return np.array(rows, np.int64).reshape(-1, 2)


def _part(word: str) -> int:
    return _WORD if word[:1].isalnum() else _HYPHEN if word == "-" else _PUNCTUATION


def _bare(word: str) -> str:
    return fold(word).replace("'", "")


@kernel
def _match(described: Array, starts: Array, sentences: Array, phrases: _Phrases) -> None:
    """Give the first word of each longest match its kind, and mark the rest as continued."""
    for sentence in range(len(sentences) - 1):
        first, end = sentences[sentence], sentences[sentence + 1]
        while first < end:
            node, last, in_gap = 0, first + 1, 0
            if described[first, 1] == _HYPHEN:  # with a space after it, it is a dash
                is_dash = last < end and starts[last] > starts[first] + 1
                described[first, 1] = _CLAUSE_END if is_dash else _PUNCTUATION
            for word in range(first, end):
                child = phrases.children[node, described[word, 0]]
                if child == 0 and in_gap > 0 and described[word, 1] == _WORD:
                    in_gap -= 1
                    continue
                node, in_gap = child, 0
                if node == 0:
                    break
                if phrases.kinds[node] >= 0:
                    described[first, 1], last = phrases.kinds[node], word + 1
                if phrases.children[node, _GAP_NUMBER]:
                    node, in_gap = phrases.children[node, _GAP_NUMBER], _LONGEST_GAP
            for word in range(first + 1, last):
                described[word, 1] = _CONTINUED
            first = last


@kernel
def _count(
    described: Array,
    openings: Array,
    firsts: Array,
    lasts: Array,
    roles: Array,
    is_window: bool,
    near_reach: int,
    flipped: Array,
    cues: Array,
) -> int:
    parts, n_cues = described[:, 1], 0
    for span in range(len(firsts)):
        if roles[span] == VERDICT or (is_window and roles[span] == INTENSIFIER):
            if is_window:
                earliest = _window_start(parts, openings[span], firsts[span])
            else:
                earliest = _scope_start(
                    parts, openings[span], firsts, lasts, roles, span, near_reach
                )
            n_found = 0
            for word in range(earliest, firsts[span]):
                if parts[word] <= _NEAR_NEGATOR and n_found < _MOST_CUES:
                    last = word + 1
                    while last < firsts[span] and parts[last] == _CONTINUED:
                        last += 1
                    row = n_cues + n_found
                    cues[row, 0], cues[row, 1], cues[row, 2] = span, word, last
                    n_found += 1
            flipped[span] = n_found % 2 == 1
            n_cues += n_found if roles[span] == VERDICT else 0
    return n_cues


@step
def _window_start(parts: Array, opening: int, word: int) -> int:
    distance = 0
    while word > opening and distance < _WINDOW:
        word -= 1
        distance += parts[word] != _PUNCTUATION
    return word


@step
def _scope_start(
    parts: Array, opening: int, firsts: Array, lasts: Array, roles: Array, span: int, near: int
) -> int:
    """The nearest negator that reaches the span, or the span's own first word if none does."""
    other, distance, extended = span - 1, 0, False
    for word in range(firsts[span] - 1, opening - 1, -1):
        while other >= 0 and firsts[other] > word:
            other -= 1
        role = roles[other] if other >= 0 and word < lasts[other] else -1
        part = parts[word]
        if role == VERDICT:
            if not extended:  # "not cheap or flimsy"
                break
            extended, distance = word > firsts[other], 0
        elif part <= _NEAR_NEGATOR and role != ASPECT:
            if part == _NEGATOR or distance <= near:  # "without a fuss"; "without flash is fine"
                return word
            break
        elif role == ASPECT:
            distance += word == firsts[other]
        elif part in (_CLAUSE_END, _FALSE_NEGATOR):
            break
        elif part == _EXTENDER:
            extended, distance = True, 0
        else:
            distance += part == _WORD and role != INTENSIFIER
        if distance >= _REACH:
            break
    return firsts[span]
