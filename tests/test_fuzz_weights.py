"""Weights that are wrong, under a right checksum, are refused or give well-formed results.

Kernels check no bounds, so after changing one or its arrays, run this with NUMBA_BOUNDSCHECK=1,
FUZZ_SCALE=100 and an empty NUMBA_CACHE_DIR.
"""

import json

import pytest
import spacy
from conftest import as_examples, records
from mutation import mutants

from spacy_opinion import OpinionError, weights
from spacy_opinion.models.pos import PosTagger
from spacy_opinion.models.words import WordReader

TEXTS = ["The battery life is really great, but the strap isn't comfortable. Li said so.", "", "x"]
CRF = {"@architectures": "spacy_opinion.CRF.v1", "iterations": 5}
ENCODER = {"@architectures": "spacy_opinion.SmallEncoder.v1", "dropout": 0.0}
ENCODER |= dict.fromkeys(["embed_width", "hidden_width", "width"], 16)
SECOND_ORDER = {"templates": ["word[0]", "pos[0]@previous"], "transitions": ["previous", "triple"]}
MODELS = {
    "sparse": ("opinion_crf", "crf", {"model": CRF | SECOND_ORDER}),
    "encoder": ("opinion_crf", "crf", {"model": CRF | {"encoder": ENCODER}}),
    "hmm": ("opinion_hmm", "hmm", {}),
    "rules": ("opinion_rules", "rules", {"lexicon": {"great": "positive", "bad": "negative"}}),
    **{kind: (f"opinion_{kind}", kind, {}) for kind in ("sentences", "polarity", "holders")},
}


def small_pipeline(factory, config, gold):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    if not is_about_sentences(nlp):
        examples = as_examples(nlp, gold)
        nlp.initialize(lambda: examples)
        nlp.update(examples)
    return nlp


def is_about_sentences(nlp):
    return "doc._.opinion_sentences" in nlp.get_pipe_meta(nlp.pipe_names[0]).assigns


def spoilt_files(kind, data, most):
    with weights.loading(kind, data, "the original") as state:
        del state["kind"]
    for place, new, spoilt in mutants(state, most):
        if isinstance(spoilt, dict):
            yield (place, new), weights.dumps(kind, spoilt)


def check(nlp):
    docs = list(nlp.pipe(TEXTS))
    if is_about_sentences(nlp):
        return json.dumps([s.to_dict() for doc in docs for s in doc._.opinion_sentences])
    for doc in docs:
        assert all(0 <= o.confidence <= 1 and len(o.span) for o in doc._.opinions)
        assert all(map(len, doc._.aspects))
    return json.dumps(list(map(records, docs)), allow_nan=False)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # overflow, on the way to a refusal
@pytest.mark.parametrize("model", MODELS)
def test_spoilt_weights(model, sample_docs):
    factory, kind, config = MODELS[model]
    nlp = small_pipeline(factory, config, sample_docs[:20])
    pipe, outcomes = nlp.get_pipe(factory), set()
    good, expected = pipe.to_bytes(), check(nlp)
    for change, data in spoilt_files(kind, good, 60):
        try:
            pipe.from_bytes(data)
            check(nlp)
            outcomes.add("accepted")
        except OpinionError:
            outcomes.add("refused")
        except Exception as error:
            raise AssertionError(change) from error
    assert outcomes == {"accepted", "refused"}
    pipe.from_bytes(good)
    assert check(nlp) == expected


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_spoilt_part_of_speech_weights():
    words = WordReader()([spacy.blank("en")("the lens is sharp")])
    good, lengths = PosTagger.trained(words, ["DT", "NN", "VBZ", "JJ"]).to_bytes(), set()
    for _, data in spoilt_files("pos", good, 100):
        try:
            lengths.add(len(PosTagger.from_bytes(data, "a file").predict(words)))
        except OpinionError:
            lengths.add(None)
    assert lengths == {4, None}
