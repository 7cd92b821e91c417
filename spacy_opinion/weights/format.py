"""Weights as bytes: data only, so loading runs no code.

8 bytes   "SPOPNWTS"
4 bytes   format version, little-endian
4 bytes   CRC-32 of the rest
the rest  msgpack map; an array is {"dtype", "shape", "data"}
"""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import srsly

from ..chain.jit import Array
from ..errors import OpinionError

FORMAT_VERSION = 1
_MAGIC = b"SPOPNWTS"
_HEADER = struct.Struct("<8sII")
_LARGEST_WEIGHT = 1e4  # far above any trained one, and too small to overflow the layers' sums

State = dict[str, Any]


def dumps(kind: str, state: State) -> bytes:
    body = srsly.msgpack_dumps(_pack({"kind": kind, **state}))
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


@contextmanager
def loading(kind: str, data: bytes, source: str) -> Iterator[State]:
    """Yield the saved state. Whatever the block finds amiss in it is reported as corruption."""
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise OpinionError(f"{source} is corrupt, or is not a spacy-opinion weight file.")
    _, version, checksum = _HEADER.unpack_from(data)
    if version > FORMAT_VERSION:
        raise OpinionError(
            f"{source} has format version {version}, newer than the version {FORMAT_VERSION} "
            "that this release reads. Upgrade spacy-opinion."
        )
    body = memoryview(data)[_HEADER.size :]
    if zlib.crc32(body) != checksum:
        raise OpinionError(f"{source} is corrupt: it is cut short or its checksum does not match.")
    try:
        state = _unpack(srsly.msgpack_loads(body))
        if state["kind"] != kind:
            raise OpinionError(f"{source} holds {state['kind']} weights, not {kind} weights.")
        yield state
    except (MemoryError, ImportError, OpinionError):
        raise
    except Exception as error:  # a transformer's libraries raise every kind
        raise OpinionError(f"{source} is corrupt: {error!r}") from error


def take_array(
    state: State, name: str, dtype: type, shape: tuple[int | None, ...], below: int | None = None
) -> Array:
    """A checked copy of a saved array. Compiled code checks no bounds, so this has to.

    None in `shape` allows any size. `below` marks the values as indexes into that many items.
    """
    array = state[name]
    if array.ndim != len(shape) or any(
        wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{name} has shape {array.shape}, not {shape}")
    array = array.astype(dtype, casting="same_kind")
    if array.dtype.kind == "f" and array.size and not np.abs(array).max() <= _LARGEST_WEIGHT:
        raise ValueError(f"{name} holds values that are not finite, or far too large")
    if below is not None and array.size and not 0 <= array.min() <= array.max() < below:
        raise ValueError(f"{name} holds an index that is out of range")
    return array


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.str, "shape": value.shape, "data": value.tobytes()}
    if isinstance(value, dict):
        return {key: _pack(item) for key, item in value.items()}
    return value


def _unpack(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value.keys() == {"dtype", "shape", "data"}:
        return np.frombuffer(value["data"], value["dtype"]).reshape(value["shape"])
    return {key: _unpack(item) for key, item in value.items()}
