"""Words that mean the same, by the vectors that the bundled English model has learned."""

from collections.abc import Sequence

import numpy as np

from ...models.hashing import hash_string
from ...weights.bundled import read_bundled
from ...weights.format import loading

_SAME = 0.65  # cosine; below it, most pairs are merely related: "tea" and "coffee"


def find_alike(words: Sequence[str]) -> dict[str, str]:
    """For each word, the closest of those before it, if that is close enough."""
    with loading("crf", read_bundled("crf", "en"), "The bundled model") as state:
        embedding = state["model"]["encoder"]["embedding"]
        vocabulary = embedding["vocabulary"]  # sorted; its rows end the table
        levels, scales = (embedding[name][-len(vocabulary) :] for name in ("levels", "scales"))
    keys = np.array([hash_string(word) for word in words], np.uint64)
    rows = np.searchsorted(vocabulary, keys).clip(max=len(vocabulary) - 1)
    vectors = levels[rows] * scales[rows] - (levels[::16] * scales[::16]).mean(axis=0)
    vectors *= (vocabulary[rows] == keys)[:, None] / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = np.tril(vectors @ vectors.T, -1)
    return {
        word: words[row.argmax()]
        for word, row in zip(words, cosines, strict=True)
        if row.max() >= _SAME
    }
