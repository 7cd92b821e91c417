"""Chinese Docs, cut afresh from their text so that the pipeline's segmenter makes no difference."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc

from ..chain.jit import Array
from .hashing import hash_string
from .lexicon import Lexicon

Split = Callable[[str], list[str]]  # a text -> pieces whose lengths add up to its own


def read_pieces(
    docs: Sequence[Doc], lexicon: Lexicon, split: Split
) -> tuple[Array, Array, Array, Array]:
    """Each piece's type, character offset and first token, and the Docs' bounds in pieces."""
    of_docs = [split(doc.text) for doc in docs]
    pieces = list(chain.from_iterable(of_docs))
    orths = list(map(hash_string, pieces))
    types = lexicon.number(np.array(orths, np.uint64), dict(zip(orths, pieces, strict=True)))
    doc_bounds = np.array([0, *accumulate(map(len, of_docs))])
    # Offsets in the batch's texts laid end to end.
    starts = np.append(0, np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum())
    origins, starts = starts[doc_bounds[:-1]], starts[:-1]
    token_starts = np.concatenate([doc.to_array(IDX) for doc in docs]).astype(np.int64)
    token_starts += origins.repeat(list(map(len, docs)))
    tokens = token_starts.searchsorted(starts, "right") - 1
    return types, starts - origins.repeat(np.diff(doc_bounds)), tokens, doc_bounds
