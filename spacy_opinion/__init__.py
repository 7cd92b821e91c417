"""Aspect-level opinion mining for spaCy.

spaCy imports this package whenever it builds any pipeline, so only the light modules load here.
"""

from importlib import import_module
from typing import Any

from .errors import OpinionError
from .records.extensions import get_aspects, get_opinions
from .records.opinion import Opinion
from .records.opinion_sentence import OpinionSentence

_LOADED_ON_USE = {
    "adapt": ".training.adaptation",
    "analyze": ".analysis.run",
    "extract_opinions": ".analysis.extract",
    "clean": ".lang.markup",
    "render": ".records.highlight",
    "self_tag": ".training.selftag",
}

__all__ = [
    "Opinion",
    "OpinionError",
    "OpinionSentence",
    "get_aspects",
    "get_opinions",
    *_LOADED_ON_USE,
]


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
