"""How alike two words are in their use, measured on unlabelled reviews.

A word's vector holds its positive pointwise mutual information with the words around it, by
position, reduced by SVD.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from ..errors import OpinionError
from ..lang.normalize import normalize

_WORD = re.compile(r"[a-z]+|[.,!?\n]")
_DISTANCES = (1, 2)
_FEWEST_USES = 40
_DIMENSIONS = 300
_CONTEXT_SMOOTHING = 0.75


class Usage:
    """The words used often enough to judge. `rows` numbers them from the commonest down."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.rows, self._text = _number_words(lines)
        if len(self.rows) < 2:
            raise OpinionError(
                f"Too little text: a word needs {_FEWEST_USES} uses before it can be compared."
            )
        self.vectors = _reduce(_weigh(self._count_contexts()))  # (words, dimensions), unit length
        self._words, self._pairs = list(self.rows), self._count_neighbours(1)

    def count_after(self, word: str) -> Counter[str]:
        """How often each word directly follows this one."""
        if word not in self.rows:
            return Counter()
        row = self._pairs[[self.rows[word]]]
        return Counter({self._words[i]: int(n) for i, n in zip(row.indices, row.data, strict=True)})

    def _count_neighbours(self, distance: int) -> sparse.csr_array:
        left, right = self._text[:-distance], self._text[distance:]
        known = (left >= 0) & (right >= 0)
        ones = np.ones(known.sum(), np.float32)
        return sparse.csr_array((ones, (left[known], right[known])), (len(self.rows),) * 2)

    def _count_contexts(self) -> sparse.coo_array:
        after = [self._count_neighbours(distance) for distance in _DISTANCES]
        return sparse.hstack([*after, *(counts.T for counts in after)], "coo")


def _number_words(lines: Iterable[str]) -> tuple[dict[str, int], np.ndarray]:
    """The row of each common normalised word, and the text as rows, with -1 for other words."""
    spellings: dict[str, int] = defaultdict(count().__next__)
    text = array("i")
    for line in lines:
        text.extend(map(spellings.__getitem__, _WORD.findall(line.lower())))
    words, word_of_spelling = np.unique([*map(normalize, spellings)], return_inverse=True)
    tokens = word_of_spelling[np.asarray(text)]
    uses = np.bincount(tokens)
    common = np.argsort(-uses, kind="stable")[: (uses >= _FEWEST_USES).sum()]
    row_of_word = np.full(len(words), -1, np.int32)
    row_of_word[common] = np.arange(len(common))
    return {str(word): row for row, word in enumerate(words[common])}, row_of_word[tokens]


def _weigh(counts: sparse.coo_array) -> sparse.csr_array:
    contexts = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * contexts[counts.col] / contexts.sum()
    information = np.log(counts.data / expected).clip(min=0)
    return sparse.csr_array((information, (counts.row, counts.col)), counts.shape)


def _reduce(weights: sparse.csr_array) -> np.ndarray:
    rank = min(_DIMENSIONS, weights.shape[0] - 1)
    directions, strengths, _ = svds(weights, rank, v0=np.ones(weights.shape[0], np.float32))
    vectors = directions * np.sqrt(strengths)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
