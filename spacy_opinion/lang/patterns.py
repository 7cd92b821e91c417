"""The syntax of topic patterns, from section 4 of Meng and Wang (NTCIR-7).

    either  = both ("+" both)*
    both    = operand (("*" | "~" | "\\") operand)*
    operand = (words | "(" either ")") ("#" words)*
    words   = "{" word ("," word)* "}"

`#` reaches every word set to its left within the same parentheses.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from ..errors import OpinionError

DEEPEST_NESTING = 50
LONGEST_WORD = 100  # characters; it bounds the work at each place in a text
MOST_SETS = 1000

# What a Chinese keyboard types. One character for one, so positions stay true.
_PLAIN = str.maketrans("｛｝（）＋＊～＼＃，、", "{}()+*~\\#,,")
_TOKEN = re.compile(r"\{[^{}]*\}|\S")
_SHOWN = 30  # characters on each side of a syntax error

Phrases = frozenset[str]


class WordSet(NamedTuple):
    """Holds if one of `words` occurs without overlapping one of `omitted`."""

    words: Phrases
    omitted: list[Phrases]


class Both(NamedTuple):
    """Holds if all of `wanted` hold and none of `excluded` does."""

    wanted: "list[WordSet | Either]"
    excluded: "list[WordSet | Either]"


class Either(NamedTuple):
    options: list[Both]


class Pattern(NamedTuple):
    root: Either
    word_sets: list[WordSet]


def parse_pattern(pattern: str) -> Pattern:
    parser = _Parser(pattern)
    root = parser.read_either(depth=0)
    if parser.token:
        parser.fail("this ) closes nothing" if parser.token == ")" else "expected +, *, ~ or #")
    return Pattern(root, parser.word_sets)


class _Parser:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.word_sets: list[WordSet] = []
        self._sets_read = 0
        self._tokens: Iterator[re.Match[str]] = _TOKEN.finditer(pattern.translate(_PLAIN))
        self._advance()

    def read_either(self, depth: int) -> Either:
        first_set, options, operator = len(self.word_sets), [], "+"
        while True:
            if operator == "+":
                options.append(Both([], []))
            operands = options[-1].wanted if operator in "+*" else options[-1].excluded
            operands.append(self._read_operand(depth))
            while self.token == "#":
                self._advance()
                omitted = self._read_words("expected {words} to omit")
                for word_set in self.word_sets[first_set:]:
                    word_set.omitted.append(omitted)
            if self.token not in ("+", "*", "~", "\\"):
                return Either(options)
            operator = self.token
            self._advance()

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        before, after = self.pattern[max(at - _SHOWN, 0) : at], self.pattern[at : at + _SHOWN]
        shown = " ".join(f"{before}<HERE>{after}".split())
        raise OpinionError(f"{problem}, at character {at + 1}: {shown}")

    def _read_operand(self, depth: int) -> WordSet | Either:
        if self.token != "(":
            self.word_sets.append(WordSet(self._read_words("expected {words} or ("), []))
            return self.word_sets[-1]
        if depth == DEEPEST_NESTING:
            self.fail(f"parentheses may nest only {DEEPEST_NESTING} deep")
        opened = self.at
        self._advance()
        inside = self.read_either(depth + 1)
        if not self.token:
            self.fail("this ( is never closed", opened)
        if self.token != ")":
            self.fail("expected +, *, ~, # or )")
        self._advance()
        return inside

    def _read_words(self, otherwise: str) -> Phrases:
        if self.token == "{":
            self.fail("this { is never closed")
        if not self.token.startswith("{"):
            self.fail(otherwise)
        self._sets_read += 1
        if self._sets_read > MOST_SETS:
            self.fail(f"a pattern may have only {MOST_SETS:,} word sets")
        words, at = [], self.at + 1
        for written in self.token[1:-1].split(","):
            if not any(map(str.isalnum, written)):
                self.fail("expected a word", at)
            if len(written.strip()) > LONGEST_WORD:
                self.fail(f"a word or phrase may have only {LONGEST_WORD} characters", at)
            words.append(written.strip())
            at += len(written) + 1
        self._advance()
        return frozenset(words)

    def _advance(self) -> None:
        found = next(self._tokens, None)
        self.token, self.at = (found[0], found.start()) if found else ("", len(self.pattern))
