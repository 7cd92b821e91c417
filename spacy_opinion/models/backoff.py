"""Probabilities by counting, with interpolated back-off (Witten and Bell 1991).

    p(x | context) = (n(context, x) + reserve * p(x | less context)) / (n(context) + reserve)

The reserve grows with the number of different x seen in the context.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..chain.jit import Array
from ..weights import State
from .crf import CRF, any_order
from .templates import Templates
from .words import Words

_RESERVE = 6.0  # for each different outcome; chosen on the development set


class Estimate(NamedTuple):
    """For each observation: p = own + (1 - kept) * p(x | less context)."""

    own: Array
    kept: Array


def estimate(contexts: Array, events: Array) -> Estimate:
    """Both are [N] keys. An event is a context together with its outcome."""
    _, context, n_context = np.unique(contexts, return_inverse=True, return_counts=True)
    _, event, n_event = np.unique(events, return_inverse=True, return_counts=True)
    n_outcomes = np.bincount(context, 1 / n_event[event])
    total = (n_context + _RESERVE * n_outcomes)[context]
    return Estimate(n_event[event] / total, n_context[context] / total)


def set_observed(crf: CRF, keys: Array, slots: Array, values: Array) -> None:
    """Give the CRF one feature for each distinct (key, slot), with its value for a weight."""
    pairs, first = np.unique(
        np.column_stack([keys, slots.astype(np.uint64)]), axis=0, return_index=True
    )
    crf.set_features(*pairs.T)
    crf.weights[: len(first)] = values[first]


class Emission:
    """p(outcome | contexts, tag) for every tag. Contexts are templates, from coarse to fine."""

    def __init__(self, outcome: str, contexts: Sequence[str], n_tags: int) -> None:
        def table(template: str) -> CRF:  # only its sparse map from (key, tag) to a number is used
            return CRF(Templates([template]), (), any_order(n_tags))

        self._levels = {
            context: (table(context), table(f"{context}+{outcome}".removeprefix("bias+")))
            for context in contexts
        }

    def fit(self, words: Words, pos: Array, path: Array) -> None:
        tags = path.astype(np.uint64)
        for kept, own in self._levels.values():
            contexts, events = (table.templates.keys(words, pos)[:, 0] for table in (kept, own))
            found = estimate(contexts + tags, events + tags)  # hashes lie far apart
            set_observed(kept, contexts, path, found.kept)
            set_observed(own, events, path, found.own)

    def probabilities(self, words: Words, pos: Array, unseen: float) -> Array:
        """[N, tags]. `unseen` is an outcome's probability in no context at all."""
        p = np.array(unseen)
        for tables in self._levels.values():
            kept, own = (
                table.score(
                    table.featurize(table.templates.keys(words, pos), words.sentences)
                ).unary
                for table in tables
            )
            p = own + (1 - kept) * p
        return p

    def get_state(self) -> State:
        return {
            context: {"kept": kept.get_state(), "own": own.get_state()}
            for context, (kept, own) in self._levels.items()
        }

    def set_state(self, state: State) -> None:
        for context, tables in self._levels.items():
            for name, table in zip(("kept", "own"), tables, strict=True):
                table.set_state(state[context][name])
                if not ((table.weights >= 0) & (table.weights < 1)).all():
                    raise ValueError(f"{name} holds a number that is not a probability")
