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
    training_beam: float | None = None  # the same for L-BFGS
    constrained: bool = True  # False trains the model that CRFsuite does: see unconstrained.py

    def __post_init__(self) -> None:
        families = Templates(self.templates).families
        if self.trainer not in ("lbfgs", "crfsuite"):
            raise OpinionError(f"The trainer is 'lbfgs' or 'crfsuite', not {self.trainer!r}.")
        for name in ("variance", "iterations", "link_width"):
            if not getattr(self, name) > 0:
                raise OpinionError(f"{name} must be above zero, not {getattr(self, name)!r}.")
        if not self.beam_width >= 4:
            raise OpinionError(f"beam must be at least 4, not {self.beam!r}.")
        if not self.training_beam_width >= 12:  # a narrower one misleads the line search
            raise OpinionError(f"training_beam must be at least 12, not {self.training_beam!r}.")
        if self.is_like_crfsuite and (any(families) or set(self.transitions) - {"previous"}):
            raise OpinionError(
                "CRFsuite's model (trainer 'crfsuite', or constrained = false) is first order: "
                "function types 1, 2 and 4, templates without '@', and 'previous' transitions."
            )

    @property
    def is_like_crfsuite(self) -> bool:
        return self.trainer == "crfsuite" or not self.constrained

    @property
    def training_beam_width(self) -> float:
        return math.inf if self.training_beam is None else float(self.training_beam)

    @property
    def beam_width(self) -> float:
        return math.inf if self.beam is None else float(self.beam)
