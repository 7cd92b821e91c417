"""Maximum a posteriori weights under a zero-mean Gaussian prior (Qi and Chen, equation 10)."""

from collections.abc import Callable

import numpy as np

from ..chain.jit import Array
from ..errors import needing

Objective = Callable[[Array], tuple[float, Array]]  # weights -> loss, gradient


def with_prior(objective: Objective, variance: float) -> Objective:
    """loss(w) + |w|^2 / (2 variance)"""

    def penalised(weights: Array) -> tuple[float, Array]:
        loss, gradient = objective(weights)
        return loss + np.square(weights).sum() / (2 * variance), gradient + weights / variance

    return penalised


def minimise(
    objective: Objective,
    size: int,
    iterations: int,
    tolerance: float = 1e-5,
    scales: Array | float = 1.0,
) -> tuple[Array, float]:
    """The best weights and their loss. It stops early once a step gains under `tolerance`.

    The search runs on weights / `scales`, which changes its route and not its goal. A scale of
    zero holds a weight at zero.
    """
    with needing("train", "Training or calibrating"):
        from scipy.optimize import minimize

    def scaled(point: Array) -> tuple[float, Array]:
        loss, gradient = objective(point * scales)
        return loss, gradient * scales

    options = {"maxiter": iterations, "ftol": tolerance, "maxcor": 6}
    result = minimize(scaled, np.zeros(size), jac=True, method="L-BFGS-B", options=options)
    return result.x * scales, float(result.fun)
