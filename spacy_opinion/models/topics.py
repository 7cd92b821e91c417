"""Which topics a sentence is relevant to.

A sentence is a sequence of symbols: words and punctuation, or characters in Chinese. One trie
holds the phrases of all patterns. It is walked only from symbols that begin a phrase, and only
patterns with a phrase in the sentence are evaluated.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count

from ..lang.inflection import find_forms
from ..lang.patterns import Either, Phrases, WordSet, parse_pattern
from ..lang.topic_file import Topics
from ..lang.zh import fold_script

# Hyphens and spaces are alike. "Won't" is one word, or it would be a form of "win".
_SYMBOL = re.compile(r"\w+(?:'t\b)?|[^\w\s‐-]")
_CHINESE_SYMBOL = re.compile(r"[a-z]+|\d+|\S")  # or {AI} would match "Taiwan"

Hits = dict[Phrases, list[range]]  # for each set of phrases, the symbols of each occurrence


def split_symbols(text: str, lang: str) -> Sequence[str]:
    plain = unicodedata.normalize("NFKC", text).casefold()
    if lang == "zh":
        return _CHINESE_SYMBOL.findall(fold_script(plain))
    return _SYMBOL.findall(plain.replace("’", "'"))


class TopicMatcher:
    def __init__(self, topics: Topics, lang: str) -> None:
        self.topics, self.lang = topics, lang
        self._patterns = [(name, parse_pattern(p)) for name in topics for p in topics[name]]
        self._users: dict[Phrases, list[int]] = defaultdict(list)
        for number, (_, pattern) in enumerate(self._patterns):
            for word_set in pattern.word_sets:
                self._users[word_set.words].append(number)
                for omitted in word_set.omitted:
                    self._users.setdefault(omitted, [])
        self._build_trie()

    def __call__(self, sentence: str) -> tuple[str, ...]:
        """The names of the sentence's topics, in the order in which they were given."""
        hits = self._find(split_symbols(sentence, self.lang))
        touched = sorted({number for phrases in hits for number in self._users[phrases]})
        candidates = map(self._patterns.__getitem__, touched)
        return tuple({name: None for name, pattern in candidates if _holds(pattern.root, hits)})

    def _build_trie(self) -> None:
        # A form can lead to several nodes: "leaves" follows the edges of "leaf" and of "leave".
        self._edges: list[dict[str, list[int]]] = [{}]
        self._ends: list[set[Phrases]] = [set()]
        children: dict[tuple[int, str], int] = {}
        for phrases in self._users:
            for phrase in phrases:
                node = 0
                for symbol in split_symbols(phrase, self.lang):
                    if (node, symbol) not in children:
                        children[node, symbol] = len(self._edges)
                        for form in find_forms(symbol) if self.lang == "en" else [symbol]:
                            self._edges[node].setdefault(form, []).append(len(self._edges))
                        self._edges.append({})
                        self._ends.append(set())
                    node = children[node, symbol]
                self._ends[node].add(phrases)

    def _find(self, symbols: Sequence[str]) -> Hits:
        hits: Hits = {}
        edges, ends = self._edges, self._ends
        for start in compress(count(), map(edges[0].__contains__, symbols)):
            reached = [(node, start + 1) for node in edges[0][symbols[start]]]
            for node, end in reached:
                for phrases in ends[node]:
                    hits.setdefault(phrases, []).append(range(start, end))
                if end < len(symbols) and symbols[end] in edges[node]:
                    reached += [(child, end + 1) for child in edges[node][symbols[end]]]
        return hits


def _holds(part: Either | WordSet, hits: Hits) -> bool:
    if isinstance(part, Either):
        return any(
            all(_holds(operand, hits) for operand in wanted)
            and not any(_holds(operand, hits) for operand in excluded)
            for wanted, excluded in part.options
        )
    found = hits.get(part.words)
    if not found or not part.omitted:
        return bool(found)
    ignored = {at for phrases in part.omitted for hit in hits.get(phrases, ()) for at in hit}
    return any(map(ignored.isdisjoint, found))
