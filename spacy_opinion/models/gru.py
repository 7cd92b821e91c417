"""A gated recurrent unit (Cho et al. 2014), run both ways over each sentence.

    r, z = sigmoid(x + U h + b)        n = tanh(x + r * (U h + b))        h' = n + z * (h - n)

x is the word's input, already projected; x, U and b have a third for each of r, z and n.
All sentences advance together, longest first, so that U h is a matrix product.
"""

from collections.abc import Callable

import numpy as np

from ..chain.jit import Array, kernel, step
from .dense import multiply

_F = np.float32


def run_gru(
    inputs: Array, rows: Array, sentences: Array, weights: Array, bias: Array, is_train: bool
) -> tuple[Array, Callable[[Array], tuple[Array, Array, Array]]]:
    """[N, 2 width] states, and a function from their gradient to that of (x, weights, bias).

    inputs [types, 2, 3 width], of which word i takes rows[i]; weights [2, width, 3 width]
    """
    width = weights.shape[1]
    lengths = sentences[1:] - sentences[:-1]
    order = (-lengths).argsort()
    firsts, lengths = sentences[order], lengths[order]
    states = np.empty((len(rows), 2, width), _F)
    kept = np.empty((2, len(rows) if is_train else 0, 5 * width), _F)  # r, z, n, U h + b, h
    hidden, products = np.zeros((2, len(order), width), _F), np.empty((len(order), 3 * width), _F)
    _forward(inputs, rows, firsts, lengths, weights, bias, hidden, products, states, kept)

    def backprop(d_states: Array) -> tuple[Array, Array, Array]:
        d_inputs = np.empty((len(rows), 2, 3 * width), _F)
        d_products = np.empty((2, len(rows), 3 * width), _F)
        carried = np.zeros((2, 2, len(order), width), _F)
        transposed = np.ascontiguousarray(weights.transpose(0, 2, 1))
        _backward(
            d_states.reshape(states.shape), firsts, lengths, transposed, np.zeros(width, _F),
            kept, carried, products, d_inputs, d_products,
        )  # fmt: skip
        d_weights = kept[:, :, 4 * width :].transpose(0, 2, 1) @ d_products
        return d_inputs, d_weights, d_products.sum(axis=1)

    return states.reshape(len(rows), 2 * width), backprop


@step
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, within 1e-4; unlike math.tanh it vectorises."""
    x = min(max(x, _F(-4.97)), _F(4.97))
    s = x * x
    top = _F(135135) + s * (_F(17325) + s * (_F(378) + s))
    return x * top / (_F(135135) + s * (_F(62370) + s * (_F(3150) + s * _F(28))))


@step
def _gates(r: _F, z: _F, x_n: _F, product: _F) -> tuple[_F, _F, _F]:
    """r, z and n from what goes into them. sigmoid(x) = (1 + tanh(x / 2)) / 2"""
    half = _F(0.5)
    r, z = half + half * _tanh(half * r), half + half * _tanh(half * z)
    return r, z, _tanh(x_n + r * product)


@kernel
def _forward(
    inputs: Array,
    rows: Array,
    firsts: Array,
    lengths: Array,
    weights: Array,
    bias: Array,
    hidden: Array,
    products: Array,
    states: Array,
    kept: Array,
) -> None:
    width = weights.shape[1]
    for way in range(2):
        running = len(lengths)
        for t in range(lengths[0] if running else 0):
            while lengths[running - 1] <= t:
                running -= 1
            multiply(hidden[way], running, weights[way], bias[way], products)
            for i in range(running):
                word = firsts[i] + (lengths[i] - 1 - t if way else t)
                x, r, h = inputs[rows[word], way], products[i], hidden[way, i]
                x_z, x_n, z, product = x[width:], x[2 * width :], r[width:], r[2 * width :]
                new = states[word, way]
                if kept.shape[1]:  # working the gates out twice is quicker than storing them
                    for j in range(width):
                        memo = kept[way, word]
                        gates = _gates(x[j] + r[j], x_z[j] + z[j], x_n[j], product[j])
                        memo[j], memo[width + j], memo[2 * width + j] = gates
                        memo[3 * width + j], memo[4 * width + j] = product[j], h[j]
                for j in range(width):
                    _, update, n = _gates(x[j] + r[j], x_z[j] + z[j], x_n[j], product[j])
                    new[j] = h[j] = n + update * (h[j] - n)


@kernel
def _backward(
    d_states: Array,
    firsts: Array,
    lengths: Array,
    transposed: Array,
    zeros: Array,
    kept: Array,
    carried: Array,
    d_gates: Array,
    d_inputs: Array,
    d_products: Array,
) -> None:
    """`carried[way]` holds the gradient of h through z * h, and through U h."""
    width, one = len(zeros), _F(1)
    for way in range(2):
        running = 0
        for t in range((lengths[0] if len(lengths) else 0) - 1, -1, -1):
            while running < len(lengths) and lengths[running] > t:
                running += 1
            for i in range(running):
                word = firsts[i] + (lengths[i] - 1 - t if way else t)
                memo, d_x, d_u = kept[way, word], d_inputs[word, way], d_gates[i]
                r, z, n = memo[:width], memo[width:], memo[2 * width :]
                product, h = memo[3 * width :], memo[4 * width :]
                d_h, through_u, above = carried[way, 0, i], carried[way, 1, i], d_states[word, way]
                d_z, d_n, d_product = d_x[width:], d_x[2 * width :], d_u[2 * width :]
                for j in range(width):
                    d_h[j] += through_u[j] + above[j]
                for j in range(width):
                    d_n[j] = d_h[j] * (one - z[j]) * (one - n[j] * n[j])
                for j in range(width):
                    d_z[j] = d_h[j] * (h[j] - n[j]) * z[j] * (one - z[j])
                for j in range(width):
                    d_x[j] = d_n[j] * product[j] * r[j] * (one - r[j])
                for j in range(width):
                    d_product[j], d_h[j] = d_n[j] * r[j], d_h[j] * z[j]
                for j in range(2 * width):
                    d_u[j] = d_x[j]
                total = d_products[way, word]
                for j in range(3 * width):
                    total[j] = d_u[j]
            multiply(d_gates, running, transposed[way], zeros, carried[way, 1])
