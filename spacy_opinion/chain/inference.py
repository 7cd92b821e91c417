"""Forward-backward and Viterbi over a lattice.

    score(path) = sum over positions t of  unary[t, tag] + arcs[arc] + local scores of the arc at t

The recurrences run on exponentiated scores, rescaled at each position, so that the inner loops
only multiply and add.
"""

import math
from typing import NamedTuple

import numpy as np

from .jit import Array, kernel, step
from .lattice import Graph, Lattice

_NO_INDEXES = np.zeros(0, np.int64)


class Scores(NamedTuple):
    """Local scores are transitions that depend on the observation: K (part, score) entries."""

    unary: Array  # [N, tags] float64; minus infinity forbids a tag
    arcs: Array  # [A] float64
    first_local: Array = _NO_INDEXES  # [N + 1] into the next two, or empty
    local_parts: Array = _NO_INDEXES  # [K]
    local: Array = np.zeros(0)  # [K]


class Posterior(NamedTuple):
    """Each marginal is also the derivative of the summed log partitions by that score."""

    log_partitions: Array  # [sequences]
    unary: Array  # [N, tags]
    arcs: Array  # [A] summed over positions
    local: Array  # [K]
    path: Array  # [N] the best tags, or empty


class _Work(NamedTuple):
    """Buffers for one sequence of at most T positions. Row t + 1 belongs to position t."""

    alpha: Array  # [T + 1, S] p(state | positions so far); exactly 0 where it is not visited
    emit: Array  # [T + 1, tags] exp(unary), divided by what makes alpha sum to one
    weights: Array  # [A] exp(arc score) at the current position
    rows: Array  # [2, S]
    came_from: Array  # [T + 1, S]
    live: Array  # [T + 1, S + 1] the states that are visited, in order
    rank: Array  # [T + 1, S + 1] how many live states come before each; the last is their number


def infer(
    lattice: Lattice, scores: Scores, bounds: Array, *, decode: bool = True, beam: float = math.inf
) -> Posterior:
    """Marginals and best paths of the non-empty sequences `bounds[i]:bounds[i + 1]`.

    A finite beam leaves out states whose forward log probability is below `-beam`.
    """
    n_positions, n_states = len(scores.unary), len(lattice.graph.tags)
    lengths = bounds[1:] - bounds[:-1]
    if (
        scores.unary.shape != (bounds[-1], lattice.n_tags)
        or len(scores.arcs) != len(lattice.histories)
        or len(scores.first_local) not in (0, n_positions + 1)
        or lengths.min(initial=1) < 1
    ):
        raise ValueError("The scores do not fit the lattice and the sequence bounds")
    beam = max(beam, math.log(n_states + 1))  # the likeliest state always stays
    rows = lengths.max(initial=0) + 1
    factors = scores._replace(arcs=np.exp(scores.arcs), local=np.exp(scores.local))
    work = _Work(
        np.empty((rows, n_states)),
        np.empty((rows, lattice.n_tags)),
        factors.arcs.copy(),
        np.empty((2, n_states)),
        *np.empty((3, rows, n_states + 1), np.uint32),
    )
    posterior = Posterior(
        np.empty(len(lengths)),
        np.zeros(scores.unary.shape),
        np.zeros(len(scores.arcs)),
        np.empty(len(scores.local)),
        np.empty(n_positions if decode else 0, np.int64),
    )
    _infer(lattice.graph, factors, bounds, beam, work, posterior)
    return posterior


@kernel
def _infer(
    graph: Graph, factors: Scores, bounds: Array, beam: float, work: _Work, out: Posterior
) -> None:
    for n in range(len(bounds) - 1):
        first, length = bounds[n], bounds[n + 1] - bounds[n]
        out.log_partitions[n] = _forward(graph, factors, first, length, beam, work)
        _backward(graph, factors, first, length, work, out)
        if len(out.path):
            _viterbi(graph, factors, first, length, work, out.path)


@step
def _weigh_arcs(graph: Graph, factors: Scores, position: int, weights: Array) -> None:
    for arc in range(len(weights)):
        weights[arc] = factors.arcs[arc]
    for k in range(factors.first_local[position], factors.first_local[position + 1]):
        part, factor = factors.local_parts[k], factors.local[k]
        for member in range(graph.first_member[part], graph.first_member[part + 1]):
            weights[graph.members[member, 0]] *= factor


@step
def _forward(
    graph: Graph, factors: Scores, first: int, length: int, beam: float, work: _Work
) -> float:
    """alpha[t + 1, b] = emit[t + 1, b] * sum over a of alpha[t, a] * weight(a, b)"""
    tags, n_states, floor = graph.tags, len(graph.tags), math.exp(-beam)
    for state in range(n_states):
        work.alpha[0, state] = state == 0
    work.live[0, 0], work.rank[0, n_states] = 0, 1
    log_partition = 0.0
    for t in range(length):
        if len(factors.first_local):
            _weigh_arcs(graph, factors, first + t, work.weights)
        before, now = work.alpha[t], work.alpha[t + 1]
        for state in range(n_states):
            now[state] = 0.0
        for n in range(work.rank[t, n_states]):
            state = work.live[t, n]
            mass, targets = before[state], now[graph.first_target[state] :]
            weights = work.weights[graph.first_arc[state] : graph.first_arc[state + 1]]
            for j in range(len(weights)):
                targets[j] += mass * weights[j]
        if t == length - 1:
            for state in range(n_states):
                now[state] *= graph.can_end[state]

        # The lists below grow without branching, as these tests are too hard to predict.
        unary, emit, peak = factors.unary[first + t], work.emit[t + 1], -math.inf
        for state in range(n_states):
            peak = max(peak, unary[tags[state]] if now[state] > 0.0 else -math.inf)
        live, rank, count = work.live[t + 1], work.rank[t + 1], np.uint64(0)
        for tag in range(len(emit)):
            gap = unary[tag] - peak  # above zero only for tags that nothing leads to
            emit[tag], live[count] = 0.0, tag
            count += np.uint64((gap > -beam) & (gap <= 0.0))
        for n in range(count):
            emit[live[n]] = math.exp(unary[live[n]] - peak)
        total = 0.0
        for state in range(n_states):
            now[state] *= emit[tags[state]]
            total += now[state]
        count = np.uint64(0)
        for state in range(n_states):
            live[count], rank[state] = state, count
            count += np.uint64(now[state] > floor * total)
        rank[n_states] = count
        for state in range(n_states):
            now[state] = now[state] / total if now[state] > floor * total else 0.0
        for tag in range(len(emit)):
            emit[tag] /= total
        log_partition += peak + math.log(total)
    return log_partition


@step
def _backward(
    graph: Graph, factors: Scores, first: int, length: int, work: _Work, out: Posterior
) -> None:
    """beta[t, a] = sum over b of weight(a, b) * emit[t + 1, b] * beta[t + 1, b]"""
    tags, n_states = graph.tags, len(graph.tags)
    beta, ahead = work.rows[0], work.rows[1]
    for state in range(n_states):
        beta[state] = 1.0
    for t in range(length - 1, -1, -1):
        before, now, emit = work.alpha[t], work.alpha[t + 1], work.emit[t + 1]
        marginals = out.unary[first + t]
        for state in range(n_states):
            ahead[state] = 0.0
        for n in range(work.rank[t + 1, n_states]):
            state = work.live[t + 1, n]
            marginals[tags[state]] += now[state] * beta[state]
            ahead[state] = emit[tags[state]] * beta[state]
        if len(factors.first_local):
            _weigh_arcs(graph, factors, first + t, work.weights)
            for k in range(factors.first_local[first + t], factors.first_local[first + t + 1]):
                part, total = factors.local_parts[k], 0.0
                for member in range(graph.first_member[part], graph.first_member[part + 1]):
                    row = graph.members[member]
                    total += before[row[1]] * work.weights[row[0]] * ahead[row[2]]
                out.local[k] = total
        for n in range(work.rank[t, n_states]):
            state = work.live[t, n]
            weights = work.weights[graph.first_arc[state] : graph.first_arc[state + 1]]
            mass, taken = before[state], out.arcs[graph.first_arc[state] :]
            targets, total = ahead[graph.first_target[state] :], 0.0
            for j in range(len(weights)):
                onward = weights[j] * targets[j]
                taken[j] += mass * onward
                total += onward
            beta[state] = total


@step
def _viterbi(
    graph: Graph, factors: Scores, first: int, length: int, work: _Work, path: Array
) -> None:
    """delta[t + 1, b] = emit[t + 1, b] * max over a of delta[t, a] * weight(a, b)"""
    tags, n_states = graph.tags, len(graph.tags)
    delta, arriving = work.rows[0], work.rows[1]
    best, delta[0] = 0, 1.0
    for state in range(n_states):
        arriving[state] = -1.0
    for t in range(length):
        if len(factors.first_local):
            _weigh_arcs(graph, factors, first + t, work.weights)
        live, rank, came_from = work.live[t + 1], work.rank[t + 1], work.came_from[t + 1]
        for n in range(work.rank[t, n_states]):
            state = work.live[t, n]
            weights = work.weights[graph.first_arc[state] : graph.first_arc[state + 1]]
            mass, lowest = delta[state] / delta[best], graph.first_target[state]
            for k in range(rank[lowest], rank[lowest + len(weights)]):
                target = live[k]
                offer = mass * weights[target - lowest]
                came_from[target] = state if offer > arriving[target] else came_from[target]
                arriving[target] = max(offer, arriving[target])
        peak = -1.0
        for n in range(rank[n_states]):
            state = live[n]
            delta[state], arriving[state] = arriving[state] * work.emit[t + 1, tags[state]], -1.0
            if delta[state] > peak:
                best, peak = state, delta[state]
    for t in range(length, 0, -1):
        path[first + t - 1] = tags[best]
        best = min(work.came_from[t, best], n_states - 1)  # in bounds even if no path was possible
