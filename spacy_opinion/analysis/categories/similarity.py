"""Words that mean the same, by the vectors that the bundled English model has learned."""

from collections.abc import Sequence

import numpy as np

from ...models.hashing import hash_string
from ...weights.bundled import read_bundled
from ...weights.format import loading

_SAME = 0.68  # cosine; below it, most pairs are merely related: "tea" and "coffee"


def find_alike(words: Sequence[str], typical: Sequence[str]) -> dict[str, str]:
    """For each word, the closest of those before it, if that is close enough.

    Vectors are measured from the mean of the `typical` words, as all aspects have much in common.
    """
    with loading("crf", read_bundled("crf", "en"), "The bundled model") as state:
        embedding = state["model"]["encoder"]["embedding"]
        vocabulary = embedding["vocabulary"]  # sorted; its rows end the table
        levels, scales = (embedding[name][-len(vocabulary) :] for name in ("levels", "scales"))
    keys = np.array([hash_string(word) for word in (*words, *typical)], np.uint64)
    rows = np.searchsorted(vocabulary, keys).clip(max=len(vocabulary) - 1)
    vectors, is_known = levels[rows] * scales[rows], vocabulary[rows] == keys
    vectors -= vectors[len(words) :][is_known[len(words) :]].mean(axis=0)
    vectors *= is_known[:, None] / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = vectors[: len(words)]
    cosines = np.tril(vectors @ vectors.T, -1)
    return {
        word: words[row.argmax()]
        for word, row in zip(words, cosines, strict=True)
        if row.max() >= _SAME
    }
