"""The bundled model's encoder: embedding, a GRU in both directions, and one rectified layer.

When predicting, everything up to the GRU's input is looked up by word type, so the costly first
layer is computed once for each spelling.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from thinc.api import NumpyOps, Optimizer

from ..chain.jit import Array
from ..errors import OpinionError
from ..weights import State, take_array
from .dense import LANES, affine
from .embedding import Embedding
from .encoder import Encoder, learning_rate, random_weights
from .gru import run_gru
from .words import Words

_PARAMS = ("input", "input_bias", "recurrent", "recurrent_bias", "output", "output_bias")


class SmallEncoder(Encoder):
    def __init__(
        self,
        embed_width: int = 128,
        hidden_width: int = 80,
        width: int = 96,
        dropout: float = 0.15,
        vectors: Path | None = None,
    ) -> None:
        params = dict.fromkeys((*_PARAMS, "projection"))
        super().__init__("small", _forward, init=_initialize, params=params, ops=NumpyOps())
        self.dropout, self.vectors = dropout, vectors
        self.resize(embed_width, hidden_width, width)

    def resize(self, embed_width: int, hidden: int, width: int) -> None:
        if min(embed_width, hidden, width) < LANES:
            raise OpinionError(f"The small encoder's widths must be at least {LANES}.")
        self.width = width
        shapes = (embed_width, 6 * hidden), (6 * hidden,), (2, hidden, 3 * hidden), (2, 3 * hidden)
        self.shapes = dict(zip(_PARAMS, (*shapes, (2 * hidden, width), (width,)), strict=True))

    def param(self, name: str) -> Array:
        return np.asarray(self.get_param(name))

    def attach(self, embedding: Embedding, params: dict[str, Any]) -> None:
        self.embedding = embedding
        for name, param in {**params, "projection": embedding.projection}.items():
            self.set_param(name, param)
        self.first_layer = _FirstLayer(self)

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        self.embedding.projection = self.param("projection")
        self.embedding.finish_update(learning_rate(optimizer))
        self.first_layer = _FirstLayer(self)

    def get_state(self) -> State:
        params = {name: self.get_param(name) for name in _PARAMS}
        return {"kind": self.name, "embedding": self.embedding.get_state(), "params": params}

    def set_state(self, state: State) -> None:
        embedding, params = Embedding.from_state(state["embedding"]), state["params"]
        self.resize(
            embedding.table.shape[1], params["recurrent"].shape[1], len(params["output_bias"])
        )
        shapes = self.shapes.items()
        self.attach(embedding, {n: take_array(params, n, np.float32, shape) for n, shape in shapes})


class _FirstLayer:
    """Describes spellings by the GRU's input. Each update makes a new one, to void the cache."""

    def __init__(self, encoder: SmallEncoder) -> None:
        self._encoder = encoder
        self._saved: Embedding | None = None

    def __call__(self, spellings: list[str]) -> Array:
        encoder = self._encoder
        embedding = self._saved = self._saved or encoder.embedding.as_saved()
        vectors, _ = embedding.embed(embedding.find_rows(spellings))
        return _project(encoder, vectors)


def _project(model: SmallEncoder, vectors: Array) -> Array:
    inputs = affine(vectors, model.param("input"), model.param("input_bias"))
    return inputs.reshape(len(inputs), 2, inputs.shape[1] // 2)


def _initialize(model: SmallEncoder, X: Any, Y: Any = None) -> None:
    embedding = Embedding.for_corpus(X, model.shapes["input"][0], model.vectors)
    params = {name: random_weights(name, shape) for name, shape in model.shapes.items()}
    model.attach(embedding, params)


def _forward(
    model: SmallEncoder, words: Words, is_train: bool
) -> tuple[Array, Callable[[Array], None]]:
    param = model.param
    if is_train:
        rows = words.describe(model.embedding.find_rows)
        embedded, backprop_embedding = model.embedding.embed(rows, model.dropout)
        embedded *= (embedded_mask := _dropout_mask(embedded, model.dropout))
        inputs, types = _project(model, embedded), np.arange(len(words))
    else:
        inputs, types = words.lexicon.table(model.first_layer, owner=model), words.types
    states, backprop_gru = run_gru(
        inputs, types, words.sentences, param("recurrent"), param("recurrent_bias"), is_train
    )
    if is_train:
        states *= (states_mask := _dropout_mask(states, model.dropout))
    vectors = affine(states, param("output"), param("output_bias"))
    np.maximum(vectors, 0, out=vectors)

    def backprop(d_vectors: Array) -> None:
        d_vectors = d_vectors * (vectors > 0)
        d_inputs, d_recurrent, d_bias = backprop_gru(d_vectors @ param("output").T * states_mask)
        d_inputs = d_inputs.reshape(len(words), -1)
        gradients = {
            "output": states.T @ d_vectors,
            "output_bias": d_vectors.sum(axis=0),
            "recurrent": d_recurrent,
            "recurrent_bias": d_bias,
            "input": embedded.T @ d_inputs,
            "input_bias": d_inputs.sum(axis=0),
            "projection": backprop_embedding(d_inputs @ param("input").T * embedded_mask),
        }
        for name, gradient in gradients.items():
            if gradient.size:
                model.inc_grad(name, gradient)

    return vectors, backprop


def _dropout_mask(values: Array, rate: float) -> Array:
    draws = np.frombuffer(np.random.bytes(values.size), np.uint8).reshape(values.shape)
    return (draws >= 256 * rate) * np.float32(1 / (1 - rate))
