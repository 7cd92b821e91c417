"""The chain against the enumeration of every path."""

import itertools

import numpy as np
import pytest

from spacy_opinion.chain import Scores, build_lattice, infer
from spacy_opinion.models.scheme import ASPECT, Scheme, Spans

SCHEME = Scheme([(ASPECT, "A"), (ASPECT, "B")])
FREE = np.ones((3, 3), bool), np.ones(3, bool), np.ones(3, bool)


def well_formed_paths(constraints, length):
    follows, can_start, can_end = constraints
    for path in itertools.product(range(len(follows)), repeat=length):
        if can_start[path[0]] and can_end[path[-1]] and follows[path[:-1], path[1:]].all():
            yield path


def random_scores(rng, lattice, n_positions, with_local):
    scores = Scores(
        rng.normal(0, 2, (n_positions, lattice.n_tags)), rng.normal(0, 2, len(lattice.histories))
    )
    if not with_local:
        return scores
    first = np.append(0, rng.integers(0, 30, n_positions).cumsum())
    parts = rng.integers(0, lattice.n_parts, first[-1])
    return scores._replace(first_local=first, local_parts=parts, local=rng.normal(0, 2, first[-1]))


def active(lattice, scores, path, first):
    """How often the path uses each unary, arc and local score."""
    counts = [np.zeros(s.shape) for s in (scores.unary, scores.arcs, scores.local)]
    histories, width = lattice.histories.tolist(), lattice.histories.shape[1]
    padded = [-1] * (width - 1) + list(path)
    for t, tag in enumerate(path):
        arc = histories.index(padded[t : t + width])
        counts[0][first + t, tag] += 1
        counts[1][arc] += 1
        if len(scores.first_local):
            here = slice(*scores.first_local[first + t : first + t + 2])
            parts = [family[arc] for family in lattice.parts.values()]
            counts[2][here] += np.isin(scores.local_parts[here], parts)
    return np.concatenate([c.ravel() for c in counts])


@pytest.mark.parametrize("constraints", [SCHEME.constraints(), FREE], ids=["phrases", "free"])
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("with_local", [False, True])
def test_inference_equals_enumeration(constraints, order, with_local):
    lattice = build_lattice(*constraints, order=order)
    bounds = np.array([0, 4, 5, 7, 10])
    scores = random_scores(np.random.default_rng(order), lattice, 10, with_local)
    posterior = infer(lattice, scores, bounds)

    flat = np.concatenate([scores.unary.ravel(), scores.arcs, scores.local])
    expected = np.zeros_like(flat)
    for n, (first, last) in enumerate(itertools.pairwise(bounds)):
        paths = list(well_formed_paths(constraints, last - first))
        counts = np.array([active(lattice, scores, path, first) for path in paths])
        totals = counts @ flat
        log_partition = np.logaddexp.reduce(totals)
        expected += np.exp(totals - log_partition) @ counts
        assert posterior.log_partitions[n] == pytest.approx(log_partition)
        assert tuple(posterior.path[first:last]) == paths[totals.argmax()]
    found = np.concatenate([posterior.unary.ravel(), posterior.arcs, posterior.local])
    np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize(
    "family, columns", [("previous", [1, 2]), ("skip", [0, 2]), ("triple", [0, 1, 2])]
)
def test_arcs_share_a_part_exactly_when_they_share_its_tags(family, columns):
    lattice = build_lattice(*SCHEME.constraints(), order=2)
    tags, parts = lattice.histories[:, columns], lattice.parts[family]
    assert np.array_equal((tags[:, None] == tags).all(axis=2), parts[:, None] == parts)


def test_a_long_sequence_with_extreme_scores_stays_finite_and_a_beam_agrees():
    lattice = build_lattice(*SCHEME.constraints())
    rng = np.random.default_rng(0)
    wanted = SCHEME.encode(
        Spans(np.arange(0, 9000, 5), np.arange(3, 9003, 5), rng.integers(0, 2, 1800)), 9000
    )
    unary = rng.normal(0, 1, (9000, SCHEME.n_tags)) + 900 + 50 * np.eye(SCHEME.n_tags)[wanted]
    scores = Scores(unary, np.zeros(len(lattice.histories)))
    for beam in (np.inf, 8):
        posterior = infer(lattice, scores, np.array([0, 9000]), beam=float(beam))
        assert np.array_equal(posterior.path, wanted)
        np.testing.assert_allclose(posterior.unary.sum(axis=1), 1)


def test_every_well_formed_path_is_one_set_of_spans():
    for path in well_formed_paths(SCHEME.constraints(), 4):
        assert tuple(SCHEME.encode(SCHEME.decode(np.array(path)), 4)) == path


def test_scores_of_the_wrong_shape_are_refused():
    lattice = build_lattice(*FREE)
    with pytest.raises(ValueError, match="do not fit"):
        infer(lattice, Scores(np.zeros((2, 3)), np.zeros(len(lattice.histories))), np.array([0, 3]))
