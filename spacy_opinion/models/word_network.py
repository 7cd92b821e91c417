"""A small recurrent tagger. It sees a whole sentence, where a template sees a few words.

x = word vector . projection + the embeddings of the word's keys
p(tag) = softmax(GRU(x . input + bias) . output + bias)
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Adam, NumpyOps

from ..chain.jit import Array
from ..weights import State, take_array
from .bags import add_rows, commonest, spread_rows
from .context import Context, make_templates
from .dense import affine
from .gru import run_gru
from .hashing import KeyIndex
from .word_table import UNIT, WIDTH

_OF_WORD = ("word[0]", "cluster[0]", "prefix1[0]", "suffix1[0]")
_TEMPLATES = (
    *_OF_WORD, "pos[0]", "shape[0]", "proposal[0]", "sign[0]", "quoted[0]", "repeats[0]",
    "in_lead[0]", "place[0]", "to_proposal[0]", "from_proposal[0]", "unmarked[0]",
)  # fmt: skip
_EMBED, _HIDDEN = 64, 48
_MOST_KEYS = 2_000
_EPOCHS, _FEWEST_STEPS = 12, 300
_SENTENCES_A_STEP = 24
_RATE = 0.008
_DROPOUT, _KEY_DROPOUT = 0.35, 0.25
_WORD_DROPOUT = 0.15  # most names are new, so the network has to learn from their surroundings
_OPS = NumpyOps()

Params = dict[str, Array]


class _Batch(NamedTuple):
    vectors: Array  # [N, WIDTH]
    rows: Array  # [N, templates] embeddings; the last one stands for every unknown key
    sentences: Array


class WordNetwork:
    def __init__(self, templates: Sequence[str], keys: Array, params: Params) -> None:
        self._templates, self._keys, self._params = list(templates), keys, params
        self._index = KeyIndex(keys)

    @classmethod
    def trained(cls, context: Context, path: Array, n_tags: int) -> "WordNetwork":
        """`path` is negative in the sentences that are not to be learnt from."""
        random = np.random.default_rng(0)
        keys = commonest(context.keys(_TEMPLATES)[path >= 0], _MOST_KEYS, least=3)
        params = {
            name: _initial(name, shape, random)
            for name, shape in _shapes(len(keys), n_tags).items()
        }
        self = cls(_TEMPLATES, keys, params)
        corpus, optimizer = self._read(context), Adam(_RATE, grad_clip=5.0, use_averages=False)
        steps = list(_draw_steps(corpus.sentences, path, random))
        for step, (words, bounds) in enumerate(steps):
            batch = _Batch(corpus.vectors[words], corpus.rows[words], bounds)
            batch.rows[random.random(batch.rows.shape) < _KEY_DROPOUT] = len(keys)
            is_hidden = random.random(len(words)) < _WORD_DROPOUT
            batch.vectors[is_hidden], batch.rows[is_hidden, : len(_OF_WORD)] = 0, len(keys)
            scores, backprop = self._score(batch, random)
            d_scores = _OPS.softmax(scores) - np.eye(n_tags, dtype=np.float32)[path[words]]
            optimizer.learn_rate = _RATE * (1 - step / len(steps))
            for name, gradient in backprop(d_scores / _SENTENCES_A_STEP).items():
                params[name], _ = optimizer((0, name), params[name], gradient)
        # Rounded as they will be stored, so that saving changes no result.
        self._params = {name: x.astype(np.float16).astype(np.float32) for name, x in params.items()}
        return self

    def probabilities(self, context: Context) -> Array:
        """[N, tags]"""
        return _OPS.softmax(self._score(self._read(context))[0])

    def get_state(self) -> State:
        params = {name: values.astype(np.float16) for name, values in self._params.items()}
        return {"templates": self._templates, "keys": self._keys, **params}

    @classmethod
    def from_state(cls, state: State, n_tags: int) -> "WordNetwork":
        make_templates(tuple(state["templates"]))
        keys = take_array(state, "keys", np.uint64, (None,))
        shapes = _shapes(len(keys), n_tags).items()
        params = {name: take_array(state, name, np.float32, shape) for name, shape in shapes}
        return cls(state["templates"], keys, params)

    def _read(self, context: Context) -> _Batch:
        vectors = context.table.vectors[context["row"]] * np.float32(WIDTH**0.5 / UNIT)
        rows = self._index.find(context.keys(self._templates))
        return _Batch(vectors, np.where(rows < 0, len(self._keys), rows), context.words.sentences)

    def _score(
        self, batch: _Batch, random: np.random.Generator | None = None
    ) -> tuple[Array, Callable[[Array], Params]]:
        """[N, tags], and a function from their gradient to the parameters'. `random` trains."""
        params, rows, words = self._params, batch.rows.ravel(), np.arange(len(batch.rows))
        first = np.arange(len(words) + 1) * batch.rows.shape[1]
        embedded = affine(batch.vectors, params["projection"], np.zeros(_EMBED, np.float32))
        add_rows(first, rows, params["embeddings"], embedded)
        embedded *= (embedded_mask := _dropout_mask(embedded, random))
        inputs = affine(embedded, params["input"], params["input_bias"]).reshape(len(words), 2, -1)
        recurrent = params["recurrent"], params["recurrent_bias"]
        states, backprop_gru = run_gru(inputs, words, batch.sentences, *recurrent, bool(random))
        states *= (states_mask := _dropout_mask(states, random))

        def backprop(d_scores: Array) -> Params:
            d_states = d_scores @ params["output"].T * states_mask
            d_inputs, d_recurrent, d_recurrent_bias = backprop_gru(d_states)
            d_inputs = d_inputs.reshape(len(words), -1)
            d_embedded = d_inputs @ params["input"].T * embedded_mask
            d_embeddings = np.zeros_like(params["embeddings"])
            spread_rows(first, rows, d_embedded, d_embeddings)
            return {
                "embeddings": d_embeddings,
                "projection": batch.vectors.T @ d_embedded,
                "input": embedded.T @ d_inputs,
                "input_bias": d_inputs.sum(axis=0),
                "recurrent": d_recurrent,
                "recurrent_bias": d_recurrent_bias,
                "output": states.T @ d_scores,
                "output_bias": d_scores.sum(axis=0),
            }

        return affine(states, params["output"], params["output_bias"]), backprop


def _shapes(n_keys: int, n_tags: int) -> dict[str, tuple[int, ...]]:
    return {
        "embeddings": (n_keys + 1, _EMBED),
        "projection": (WIDTH, _EMBED),
        "input": (_EMBED, 6 * _HIDDEN),
        "input_bias": (6 * _HIDDEN,),
        "recurrent": (2, _HIDDEN, 3 * _HIDDEN),
        "recurrent_bias": (2, 3 * _HIDDEN),
        "output": (2 * _HIDDEN, n_tags),
        "output_bias": (n_tags,),
    }


def _initial(name: str, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    scale = 0.0 if name == "embeddings" or name.endswith("bias") else 0.7 * shape[-2] ** -0.5
    return random.normal(0, scale, shape).astype(np.float32)


def _draw_steps(
    sentences: Array, path: Array, random: np.random.Generator
) -> Iterator[tuple[Array, Array]]:
    """The words of each step's sentences, and their bounds."""
    taught = (path[sentences[:-1]] >= 0).nonzero()[0]
    n_steps = -(-len(taught) // _SENTENCES_A_STEP)
    for _ in range(max(_EPOCHS, _FEWEST_STEPS // n_steps)):
        for chosen in np.array_split(random.permutation(taught), n_steps):
            lengths = sentences[chosen + 1] - sentences[chosen]
            bounds = np.append(0, lengths.cumsum())
            yield np.arange(bounds[-1]) + (sentences[chosen] - bounds[:-1]).repeat(lengths), bounds


def _dropout_mask(values: Array, random: np.random.Generator | None) -> Array | float:
    if random is None:
        return 1.0
    return (random.random(values.shape, np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
