"""What the CRF asks of an encoder, and what all dense weights share."""

import numpy as np
from thinc.api import Model, Optimizer

from ..chain.jit import Array
from ..weights import State


class Encoder(Model):
    """A thinc model from Words to [N, width] float32 vectors, in main memory.

    `initialize` gets the training Words as X. A word's vector depends on its sentence alone.
    """

    width: int

    def get_state(self) -> State:
        """All that `set_state` needs, as arrays and plain data, with the model's name as "kind"."""
        raise NotImplementedError

    def set_state(self, state: State) -> None:
        raise NotImplementedError


def learning_rate(optimizer: Optimizer) -> float:
    return float(optimizer.learn_rate)


def random_weights(name: str, shape: tuple[int, ...]) -> Array:
    """Biases and sparse weights start at zero, and matrices at a scale that keeps the variance."""
    if name.endswith("bias") or len(shape) == 1:
        return np.zeros(shape, np.float32)
    return np.random.normal(0, 0.7 * shape[-2] ** -0.5, shape).astype(np.float32)
