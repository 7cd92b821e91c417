"""Eight-bit matrix products for a transformer on a CPU.

torch gives all of a product's inputs one scale, and a few outliers then leave the rest almost no
levels. So each token is scaled by itself, and each channel's range is shared with the weights
(SmoothQuant, Xiao et al. 2023).
"""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.ao import quantization


def quantise(network: nn.Module, run_sample: Callable[[nn.Module], Any]) -> nn.Module:
    """A copy for prediction. `run_sample` passes typical input through it."""
    network = copy.deepcopy(network)
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, _Int8Linear(child))
    run_sample(network)
    return network


class _Int8Linear(nn.Module):
    """It takes the channels' ranges from its first input."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.product: Any = linear
        self.bias = linear.bias
        self.damping: Any = None

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.damping is None:
            self._convert(inputs.flatten(0, -2))
        inputs = inputs * self.damping
        scales = inputs.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-9)
        outputs = self.product(inputs.div_(scales)).mul_(scales)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def _convert(self, inputs: torch.Tensor) -> None:
        self.damping = inputs.abs().quantile(0.95, dim=0).clamp(min=1).rsqrt()
        self.product.weight /= self.damping
        self.product.bias = None
        setting = {nn.Linear: quantization.per_channel_dynamic_qconfig}
        self.product = quantization.quantize_dynamic(nn.Sequential(self.product), setting)
