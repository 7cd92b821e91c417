"""Every way to spoil one value in nested data. FUZZ_SCALE=100 tries a hundred times as many."""

import os
import random

import numpy as np

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
ABSENT = object()
ODD_VALUES = [ABSENT, None, True, 0, -1, 10**12, 0.5, float("nan"), "", " ", "x", "7", "\0", [], {}]
ODD_VALUES += [[None], [[]], [0, 1, 2], ["x"], {"x": None}]


def mutants(data, most, more_values=()):
    """A seeded choice of (where, new value, a copy of the data with that change)."""
    changes = [
        (place, new)
        for place, old in _walk(data, ())
        for new in (*ODD_VALUES, *more_values, *_near_misses(old))
    ]
    for place, new in random.Random(0).sample(changes, min(most * SCALE, len(changes))):
        new = new() if callable(new) else new
        yield place, new, _replace(data, place, new)


def _walk(value, place):
    yield place, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 3)):
            yield from _walk(value[key], (*place, key))


def _replace(value, place, new):
    if not place:
        return None if new is ABSENT else new
    copy = value.copy()
    if new is ABSENT and len(place) == 1:
        del copy[place[0]]
    else:
        copy[place[0]] = _replace(value[place[0]], place[1:], new)
    return copy


def _near_misses(old):
    if isinstance(old, np.ndarray):
        limits = np.finfo(old.dtype) if old.dtype.kind == "f" else np.iinfo(old.dtype)
        fills = [
            0,
            limits.min,
            limits.max,
            -1,
            600,
            -600,
            9999,
            -9999,
            10**12,
            1e30,
            np.nan,
            np.inf,
        ]
        return [
            *(lambda fill=fill: np.full(old.shape, fill) for fill in fills),
            *(lambda fill=fill: np.full_like(old, fill) for fill in fills[:3]),
            *(lambda kind=kind: old.astype(kind) for kind in (bool, complex, ">f8", "S1")),
            *(old[:0], old[1:], old[..., 1:], old[::-1], old[None], old.T),
            lambda: np.concatenate([old, old]),
        ]
    if isinstance(old, list):
        return [old[1:], old[::-1], old * 2]
    if isinstance(old, str):
        return [old[1:], old[:-1], old * 2]
    return [old + 1, old - 1] if type(old) is int else []
