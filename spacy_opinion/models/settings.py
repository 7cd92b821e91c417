"""The choices that define an opinion CRF."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import OpinionError
from .templates import Templates

DEFAULT_TEMPLATES = (
    "bias",
    "word[-2]", "word[-1]", "word[0]", "word[1]", "word[2]",
    "word[-1]+word[0]", "word[0]+word[1]", "word[-2]+word[-1]", "word[-1]+word[1]",
    "shape[0]", "prefix3[0]", "prefix5[0]", "suffix2[0]", "suffix3[0]", "suffix4[0]",
    "suffix2[-1]", "suffix2[1]",
)  # fmt: skip


@dataclass(frozen=True)
class CrfSettings:
    templates: Sequence[str] = DEFAULT_TEMPLATES
    transitions: Sequence[str] = ("previous",)
    trainer: str = "lbfgs"
    variance: float = 5.0  # of the Gaussian prior
    iterations: int = 100
    link_width: int = 32  # used only with an encoder
    beam: float | None = None  # when predicting; None is exact

    def __post_init__(self) -> None:
        Templates(self.templates)
        if self.trainer not in ("lbfgs", "crfsuite"):
            raise OpinionError(f"The trainer is 'lbfgs' or 'crfsuite', not {self.trainer!r}.")
        for name in ("variance", "iterations", "link_width"):
            if not getattr(self, name) > 0:
                raise OpinionError(f"{name} must be above zero, not {getattr(self, name)!r}.")
        if not self.beam_width >= 8:  # a narrower one could leave no state at all
            raise OpinionError(f"beam must be at least 8, not {self.beam!r}.")

    @property
    def beam_width(self) -> float:
        return math.inf if self.beam is None else float(self.beam)
