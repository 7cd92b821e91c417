"""The weight file format, and the bundled models."""

from .bundled import read_bundled
from .format import State, dumps, loading, take_array

__all__ = ["State", "dumps", "loading", "read_bundled", "take_array"]
