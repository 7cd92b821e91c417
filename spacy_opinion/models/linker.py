"""Which aspects a verdict is about: a logistic classifier over its choices, "none" among them.

    logit = sparse features + out . relu(V1 v + A1 a + place) + (V2 v) . (A2 a) / sqrt(width)

v and a are the encoder's vectors for the verdict and the aspect. Without an encoder only the
first term is there.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..records.annotation import NOTHING
from .candidates import FEATURE_BITS, N_PLACES, Choices
from .dense import affine
from .lbfgs import minimise, with_prior
from .scheme import Spans

Params = dict[str, Array]
Backprop = Callable[[Array], tuple[Params, Array]]


class Links(NamedTuple):
    """Sorted by verdict, then aspect. Every verdict has at least one."""

    verdicts: Array  # span numbers
    aspects: Array  # span numbers, or NOTHING
    probabilities: Array


def param_shapes(encoder_width: int, width: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"link_features": (1 << FEATURE_BITS,)}
    if encoder_width:
        shapes["link_project"] = (encoder_width, 4 * width)  # V1, V2, A1, A2
        shapes["link_bias"] = (4 * width,)
        shapes["link_places"] = (N_PLACES, width)
        shapes["link_out"] = (width, 1)
    return shapes


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def log_odds(probabilities: Array) -> Array:
    clipped = probabilities.clip(1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def sparse_logits(params: Params, choices: Choices) -> Array:
    return params["link_features"].take(choices.features).sum(axis=1)


def sparse_gradient(features: Array, d_logits: Array, size: int = 1 << FEATURE_BITS) -> Array:
    return np.bincount(features.ravel(), d_logits.repeat(features.shape[1]), size)


def dense_logits(
    params: Params, choices: Choices, spans: Spans, vectors: Array
) -> tuple[Array, Backprop]:
    """The encoder's terms, and a function from their gradient to that of (params, vectors)."""
    width = len(params["link_out"])
    scale = np.float32(width**-0.5)
    pooled = vectors[spans.firsts] + vectors[spans.lasts - 1]
    projected = affine(pooled, params["link_project"], params["link_bias"])
    has_aspect = (choices.aspects != NOTHING)[:, None]
    verdict = projected[choices.verdicts, : 2 * width]
    aspect = projected[choices.aspects, 2 * width :] * has_aspect
    hidden = verdict[:, :width] + aspect[:, :width] + params["link_places"][choices.places]
    np.maximum(hidden, 0, out=hidden)
    out = params["link_out"][:, 0]
    logits = (hidden * out + scale * verdict[:, width:] * aspect[:, width:]).sum(axis=1)

    def backprop(d_logits: Array) -> tuple[Params, Array]:
        d_logits = d_logits.astype(np.float32)[:, None]
        d_hidden = d_logits * out * (hidden > 0)
        d_verdict = np.hstack([d_hidden, scale * d_logits * aspect[:, width:]])
        d_aspect = np.hstack([d_hidden, scale * d_logits * verdict[:, width:]]) * has_aspect
        d_projected, d_places = np.zeros_like(projected), np.zeros_like(params["link_places"])
        np.add.at(d_projected[:, : 2 * width], choices.verdicts, d_verdict)
        np.add.at(d_projected[:, 2 * width :], choices.aspects, d_aspect)
        np.add.at(d_places, choices.places, d_hidden)
        d_pooled, d_vectors = d_projected @ params["link_project"].T, np.zeros_like(vectors)
        d_vectors[spans.firsts] += d_pooled
        d_vectors[spans.lasts - 1] += d_pooled
        return {
            "link_project": pooled.T @ d_projected,
            "link_bias": d_projected.sum(axis=0),
            "link_places": d_places,
            "link_out": hidden.T @ d_logits,
        }, d_vectors

    return logits, backprop


def right_choices(choices: Choices, links: Array) -> Array:
    """[C] whether gold agrees. "None" is right where no other choice is."""
    stride = np.int64(1) << 31
    right = np.isin(choices.verdicts * stride + choices.aspects, links[:, 0] * stride + links[:, 1])
    return right | (
        (choices.aspects == NOTHING) & ~np.isin(choices.verdicts, choices.verdicts[right])
    )


def log_loss(logits: Array, right: Array) -> tuple[float, Array]:
    """-log p(right), and its derivative by the logits."""
    return float((np.logaddexp(0, logits) - right * logits).sum()), sigmoid(logits) - right


def fit_sparse(choices: Choices, right: Array, variance: float = 0.3) -> Array:
    used, features = np.unique(choices.features, return_inverse=True)
    features = features.reshape(choices.features.shape)

    def objective(weights: Array) -> tuple[float, Array]:
        loss, d_logits = log_loss(weights.take(features).sum(axis=1), right)
        return loss, sparse_gradient(features, d_logits, len(used))

    weights = np.zeros(1 << FEATURE_BITS, np.float32)
    if len(used):
        weights[used], _ = minimise(with_prior(objective, variance), len(used), 100, 1e-4)
    return weights


def choose(choices: Choices, logits: Array) -> Links:
    """Each verdict's best choice and, if that is an aspect, any other that is likelier than not."""
    is_none = choices.aspects == NOTHING
    firsts, group = is_none.nonzero()[0], is_none.cumsum() - 1
    best = np.maximum.reduceat(logits, firsts)[group]
    none_wins = logits[firsts][group] >= best
    kept = np.where(none_wins, is_none, ~is_none & ((logits >= best) | (logits > 0)))
    return Links(choices.verdicts[kept], choices.aspects[kept], sigmoid(logits[kept]))
