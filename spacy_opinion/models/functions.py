"""The eight types of feature function in Table II of Qi and Chen, as templates and transitions.

The table writes types 2 to 5 as products, such as f(t_i, w_i) f(t_i, t_i-1). Here that means both
factors are present, each with its own weight: with one weight, type 2 would be type 6.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import OpinionError


class FeatureSet(NamedTuple):
    """Sorted, so that combinations which define the same model are equal."""

    templates: tuple[str, ...]
    transitions: tuple[str, ...] = ()


def _observing(offset: int, suffix: str = "") -> tuple[str, ...]:
    word, pos = f"norm[{offset}]", f"pos[{offset}]"
    return word + suffix, pos + suffix, f"{word}+{pos}{suffix}"


_TYPES = {
    1: FeatureSet(_observing(0)),
    2: FeatureSet(_observing(0), ("previous",)),
    3: FeatureSet(_observing(0), ("skip",)),
    4: FeatureSet(_observing(-1), ("previous",)),
    5: FeatureSet(_observing(-1), ("skip",)),
    6: FeatureSet(_observing(0, "@previous")),
    7: FeatureSet(_observing(0, "@skip")),
    8: FeatureSet(_observing(0, "@triple")),
}


def feature_set(functions: Iterable[int]) -> FeatureSet:
    """All the features of these types."""
    numbers = list(functions)
    if not numbers or not all(number in _TYPES for number in numbers):
        raise OpinionError(f"functions is a list of one or more types from 1 to 8, not {numbers}.")
    return FeatureSet(
        tuple(sorted({name for number in numbers for name in _TYPES[number].templates})),
        tuple(sorted({name for number in numbers for name in _TYPES[number].transitions})),
    )
