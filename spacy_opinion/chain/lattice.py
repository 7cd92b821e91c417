"""The well-formed tag histories of a chain, as a graph of states and arcs.

A state is the last `order` tags, and an arc appends one. A second-order chain is then just a
larger graph, and a history that the tag scheme forbids is never visited.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .jit import Array

START = -1  # the tag before the first

# Which tags of an arc's history a weight can look at, counted back from the newest.
FAMILIES = {"previous": (-2, -1), "skip": (-3, -1), "triple": (-3, -2, -1)}


class Graph(NamedTuple):
    """S states (0 is the start), A arcs and P parts. A state's arcs lead to adjacent states."""

    tags: Array  # [S] newest tag of each state
    can_end: Array  # [S]
    first_arc: Array  # [S + 1]
    first_target: Array  # [S] where the state's first arc leads
    first_member: Array  # [P + 1] into `members`
    members: Array  # [A * families, 3] (arc, source, target), grouped by part


@dataclass(frozen=True)
class Lattice:
    """A part is the set of arcs that agree on one family's tags, such as t(i-2) and t(i)."""

    graph: Graph
    n_tags: int
    histories: Array  # [A, order + 1] the tags along each arc, oldest first
    parts: dict[str, Array]  # family -> [A] each arc's part

    @property
    def n_parts(self) -> int:
        return len(self.graph.first_member) - 1

    def arcs_along(self, path: Array, bounds: Array) -> Array:
        """[N] the arc taken into each position of well-formed paths."""
        position = np.arange(len(path)) - np.repeat(bounds[:-1], np.diff(bounds))
        width = self.histories.shape[1]
        walked = [np.where(position >= n, np.roll(path, n), START) for n in reversed(range(width))]
        place_values = (self.n_tags + 1) ** np.arange(width)[::-1]
        return np.searchsorted(self.histories @ place_values, np.stack(walked, 1) @ place_values)


def build_lattice(follows: Array, can_start: Array, can_end: Array, order: int = 1) -> Lattice:
    """`follows[a, b]` allows tag b after tag a. The tags allowed after a tag must be adjacent."""
    successors = [np.flatnonzero(row).tolist() for row in (*follows, can_start)]  # START is last
    if any(not tags or tags[-1] - tags[0] >= len(tags) for tags in successors):
        raise ValueError("Each tag needs successors, and they must have adjacent numbers")
    reached = frontier = {(START,) * order}
    while frontier:
        frontier = {(*s[1:], tag) for s in frontier for tag in successors[s[-1]]} - reached
        reached = reached | frontier
    states = sorted(reached)
    number = {state: n for n, state in enumerate(states)}
    arcs = [(*state, tag) for state in states for tag in successors[state[-1]]]
    ends = np.array([(n, number[arc[:-1]], number[arc[1:]]) for n, arc in enumerate(arcs)])
    histories = np.array(arcs)

    parts, n_parts = {}, 0
    for family, columns in FAMILIES.items():
        if -columns[0] <= order + 1:
            distinct, part = np.unique(histories[:, columns], axis=0, return_inverse=True)
            parts[family] = part.ravel() + n_parts
            n_parts += len(distinct)
    membership = np.concatenate(list(parts.values()))
    by_part = np.argsort(membership, kind="stable")

    tags = np.array([max(state[-1], 0) for state in states])
    first_arc = np.searchsorted(ends[:, 1], np.arange(len(states) + 1))
    graph = Graph(
        tags.astype(np.uint32),
        can_end[tags].astype(bool),
        first_arc.astype(np.uint32),
        ends[first_arc[:-1], 2].astype(np.uint32),
        np.searchsorted(membership[by_part], np.arange(n_parts + 1)).astype(np.uint32),
        ends[by_part % len(arcs)].astype(np.uint32),
    )
    return Lattice(graph, len(follows), histories, parts)
