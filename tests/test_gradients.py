"""Every hand-written derivative against finite differences."""

import numpy as np
import pytest

from spacy_opinion.models.crf import CRF
from spacy_opinion.models.dense import affine
from spacy_opinion.models.gold import align
from spacy_opinion.models.lbfgs import with_prior
from spacy_opinion.models.opinion_crf import OpinionCRF
from spacy_opinion.models.scheme import Scheme
from spacy_opinion.models.settings import CrfSettings
from spacy_opinion.models.small_encoder import SmallEncoder
from spacy_opinion.models.templates import Templates
from spacy_opinion.models.words import WordReader
from spacy_opinion.records import store


@pytest.fixture
def corpus(sample_docs):
    docs = sample_docs[:12]
    return WordReader()(docs), [store.read(doc) for doc in docs]


def slope(loss, weights, direction, step):
    original = weights.copy()
    ends = []
    for sign in (1, -1):
        weights[:] = original + sign * step * direction
        ends.append(loss())
    weights[:] = original
    return (ends[0] - ends[1]) / (2 * step)


@pytest.mark.parametrize(
    "templates, transitions",
    [
        (["bias", "word[0]", "word[-1]+suffix2[1]"], ["previous"]),
        (["word[0]", "shape[0]@previous"], []),
        (["shape[0]", "shape[-1]@skip", "word[0]@triple"], ["previous", "skip"]),
    ],
)
def test_sparse_crf(corpus, templates, transitions):
    words, annotations = corpus
    scheme = Scheme.from_annotations(annotations)
    gold = align(words, annotations, scheme)
    crf = CRF(Templates(templates), transitions, scheme.constraints())
    keys = crf.templates.keys(gold.words)
    crf.set_features(*crf.gold_pairs(keys, gold.path, gold.words.sentences).T)
    objective = with_prior(crf.objective(crf.featurize(keys, gold.words.sentences), gold.path), 2)
    rng = np.random.default_rng(0)
    weights = rng.normal(size=len(crf.weights))
    _, gradient = objective(weights)
    for direction in rng.normal(size=(3, len(weights))):
        measured = slope(lambda: objective(weights)[0], weights, direction, 1e-5)
        assert gradient @ direction == pytest.approx(measured, rel=1e-5)


class Recorder:
    """An optimizer that changes nothing, and keeps each gradient beside its weights."""

    learn_rate = 0.0

    def __init__(self):
        self.seen = {}

    def __call__(self, key, weights, gradient):
        self.seen[key[1]] = weights, gradient.copy()
        return weights, gradient * 0


def test_encoder_linker_and_crf_together(corpus, tmp_path):
    np.random.seed(0)
    np.savez(tmp_path / "v.npz", words=["the", "camera", "is"], vectors=np.random.randn(3, 5))
    encoder = SmallEncoder(16, 16, 24, dropout=0.0, vectors=tmp_path / "v.npz")
    model = OpinionCRF(CrfSettings(templates=["word[0]"], link_width=4), encoder)
    model.begin(*corpus)
    encoder.embedding.table *= 50
    model.accumulate(*corpus)
    model.finish_update(recorder := Recorder())
    assert len(recorder.seen) == 15
    for name, (weights, gradient) in recorder.seen.items():
        size = np.linalg.norm(gradient)
        weights = model.crf.weights if name == "crf" else weights
        measured = slope(lambda: model.accumulate(*corpus), weights, gradient / size, 2e-3)
        assert measured == pytest.approx(size, rel=0.03), name


@pytest.mark.parametrize("rows", [0, 1, 5, 70])
@pytest.mark.parametrize("columns", [3, 16, 45])
def test_matrix_product_equals_numpy_and_ignores_other_rows(rows, columns):
    rng = np.random.default_rng(0)
    x, w, b = (rng.normal(size=s).astype("f") for s in [(rows, 19), (19, columns), columns])
    np.testing.assert_allclose(affine(x, w, b), x @ w + b, atol=1e-4)
    assert np.array_equal(affine(x, w, b)[-1:], affine(x[-1:], w, b))
