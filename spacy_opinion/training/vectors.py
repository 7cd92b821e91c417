"""Word vectors that tell the small encoder about words which its corpus seldom has.

Two views stand side by side: the company that a word keeps in reviews (positive pointwise mutual
information, reduced by SVD), and a transformer's input embeddings.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..chain.jit import Array
from ..models.architectures import build_transformer
from ..models.attributes import fold

# Close to spaCy's tokens, and ten times as quick to find.
_TOKEN = re.compile(r"\w+(?=n't)|n't|'(?:s|m|re|ve|ll|d)\b|\.{2,}|\w+|\S")
_CONTEXT_WORDS = 3000
_OFFSETS = (-2, -1, 1, 2)


def make_vectors(reviews: Iterable[str], size: int, transformer: str) -> tuple[list[str], Array]:
    """The `size` commonest words, and a vector for each."""
    numbers: dict[str, int] = {}
    tokens = chain.from_iterable(_TOKEN.findall(fold(review)) for review in reviews)
    text = np.fromiter((numbers.setdefault(token, len(numbers)) for token in tokens), np.int32)
    counts = Counter(dict(zip(numbers, np.bincount(text).tolist(), strict=True)))
    words = [word for word, _ in counts.most_common(size)]
    ranks = np.full(len(numbers), len(words), np.int32)
    ranks[[numbers[word] for word in words]] = np.arange(len(words))
    views = (
        _reduce(_company(ranks[text], len(words)), 128),
        _reduce(embed(words, transformer), 256),
    )
    return words, np.hstack(views).astype(np.float16)


def _company(text: Array, n_words: int) -> sparse.csr_array:
    """[words, offsets x context words] max(0, log p(word, context) / p(word) p(context))"""
    blocks = []
    for offset in _OFFSETS:
        context = np.roll(text, -offset)
        kept = (text < n_words) & (context < _CONTEXT_WORDS)
        pairs = np.ones(kept.sum(), np.float32), (text[kept], context[kept])
        blocks.append(sparse.csr_array(pairs, shape=(n_words, _CONTEXT_WORDS)))
    counts = sparse.hstack(blocks).tocoo()
    by_word, by_context = counts.sum(axis=1), counts.sum(axis=0) ** 0.75  # tempers rare contexts
    expected = by_word[counts.row] * by_context[counts.col] / by_context.sum()
    counts.data = np.log(counts.data / expected).clip(min=0)
    return counts.tocsr()


def embed(words: list[str], transformer: str) -> Array:
    encoder = build_transformer(transformer)
    encoder.initialize()
    table = encoder.network.get_input_embeddings().weight.detach().cpu().numpy()
    pieces = encoder.split(words)
    vectors = sum(table[column] * (column >= 0)[:, None] for column in pieces.T)
    vectors /= (pieces >= 0).sum(axis=1, keepdims=True)
    return vectors - vectors.mean(axis=0)


def _reduce(matrix: Array | sparse.csr_array, width: int) -> Array:
    """Centred rows whose entries have a mean square near one."""
    left, values, _ = randomized_svd(matrix, width, n_iter=2, random_state=0)
    vectors = left * np.sqrt(values)
    vectors *= width**0.5 / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return vectors - vectors.mean(axis=0)
