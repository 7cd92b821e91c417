"""Features of a whole sentence, as numbers."""

from collections.abc import Callable, Sequence

import numpy as np

from ..chain.jit import Array, kernel
from .context import Context
from .sentences import doc_sentences
from .word_table import UNIT, WIDTH

_NEIGHBOUR_WEIGHT = 0.3  # the prior holds smaller features closer to zero
_SHARE_WEIGHT = 4.0
_VECTORS = ("vectors", "leaning_vectors")


def read_clues(context: Context, own: Sequence[str], around: Sequence[str] = ()) -> Array:
    """[sentences, columns] The clues in `around`, which are among `own`, are also read in the
    sentences before and after, and as a mean over the document.
    """
    clues = {name: _CLUES[name](context) for name in own}
    columns = [np.ones(len(context.words.sentences) - 1), *clues.values()]
    if around:
        values = _NEIGHBOUR_WEIGHT * np.column_stack([clues[name] for name in around])
        bounds = np.unique(doc_sentences(context.words))
        sizes = np.diff(bounds)
        # At a document's edge a sentence is its own neighbour, so a lone one is judged as usual.
        places = np.arange(len(values))
        columns.append(values[np.maximum(places - 1, bounds[:-1].repeat(sizes))])
        columns.append(values[np.minimum(places + 1, bounds[1:].repeat(sizes) - 1)])
        means = np.add.reduceat(values, bounds[:-1]) / sizes[:, None]
        columns.append(means.repeat(sizes, axis=0))
    return np.column_stack(columns)


def count_columns(own: Sequence[str], around: Sequence[str]) -> int:
    """How many `read_clues` gives."""
    if not {*around} <= {*own} <= _CLUES.keys():
        raise ValueError("a clue is unknown")
    return 1 + sum(WIDTH if name in _VECTORS else 1 for name in (*{*own}, *3 * [*around]))


def count(context: Context, flags: Array) -> Array:
    """How many words of each sentence are flagged."""
    return np.add.reduceat(flags, context.words.sentences[:-1], dtype=np.int64)


def share(context: Context, flags: Array) -> Array:
    return count(context, flags) / np.diff(context.words.sentences)


def _pool_vectors(context: Context, rows: Array) -> Array:
    sentences = context.words.sentences
    sums = np.zeros((len(sentences) - 1, WIDTH), np.int32)
    _add_vectors(context.table.vectors, rows, sentences, sums)
    return sums / (UNIT * np.sqrt(np.diff(sentences)))[:, None]


def _pool_leaning_vectors(context: Context) -> Array:
    """A negated word's vector counts against the others. Row 0 is all zeros."""
    rows, negated = context["row"], context["negated"]
    return _pool_vectors(context, rows * ~negated) - _pool_vectors(context, rows * negated)


_CLUES: dict[str, Callable[[Context], Array]] = {
    "number": lambda context: count(context, context["number"]) > 0,
    "opinion": lambda context: count(context, context["opinion"]) > 0,
    "proposal": lambda context: count(context, context["proposal"]) > 0,
    "positive": lambda context: np.sqrt(count(context, context["sign"] > 0)),
    "negative": lambda context: np.sqrt(count(context, context["sign"] < 0)),
    "quoted": lambda context: share(context, context["quoted"]),
    "vectors": lambda context: _pool_vectors(context, context["row"]),
    "leans_positive": lambda context: np.sqrt(count(context, context["lean"] > 0)),
    "leans_negative": lambda context: np.sqrt(count(context, context["lean"] < 0)),
    "mean_lean": lambda context: _SHARE_WEIGHT * share(context, context["lean"]),
    "mean_negated_sign": lambda context: (
        _SHARE_WEIGHT * share(context, context["negated"] * context["sign"])
    ),
    "leaning_vectors": _pool_leaning_vectors,
}


@kernel
def _add_vectors(vectors: Array, rows: Array, sentences: Array, sums: Array) -> None:
    for sentence in range(len(sums)):
        for word in range(sentences[sentence], sentences[sentence + 1]):
            for n in range(sums.shape[1]):
                sums[sentence, n] += vectors[rows[word], n]
