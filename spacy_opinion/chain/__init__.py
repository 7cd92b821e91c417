"""Inference over chains of tags. It takes scores, and knows nothing of features or spaCy."""

from .inference import Posterior, Scores, infer
from .lattice import FAMILIES, Lattice, build_lattice

__all__ = ["FAMILIES", "Lattice", "Posterior", "Scores", "build_lattice", "infer"]
