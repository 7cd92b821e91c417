"""Other corpora's labels: reading them, and learning from what they leave open."""

import json
from itertools import product

import numpy as np
import pytest
import spacy
from conftest import as_examples

from spacy_opinion import OpinionError
from spacy_opinion.corpora.formats import read_records
from spacy_opinion.corpora.gold import Notes, make_gold_doc
from spacy_opinion.models.crf import CRF, any_order
from spacy_opinion.models.gold import align
from spacy_opinion.models.scheme import Scheme
from spacy_opinion.models.templates import Templates
from spacy_opinion.models.words import WordReader
from spacy_opinion.records import store
from spacy_opinion.scoring.spans import count_triplets

BLANK = spacy.blank("en")
TEXT = "The strap is not very comfy but it is really light"
MEMD = [
    {"aspect": {"from": a, "to": a + 1}, "opinion": {"from": o, "to": end}, "sentiment": polarity}
    for a, o, end, polarity in [(1, 3, 6, "NEG"), (7, 9, 11, "POS")]
]
OPENER = [
    {"Target": [[], [a]], "Polar_expression": [[], o], "Polarity": polarity}
    for a, o, polarity in [
        ("4:9", ["13:16", "22:27"], "Negative"),
        ("32:34", ["38:50"], "Positive"),
    ]
]
FILES = {
    "dmaste": TEXT + "####[([1], [3, 5], 'NEG'), ([-1], [9, 10], 'POS')]####Sports",
    "oats": TEXT + "####[['strap', 'x', 'negative', 'not very comfy'], "
    "['NULL', 'y', 'positive', 'really light']]",
    "memd": json.dumps([{"raw_words": TEXT, "quadruples": MEMD}]),
    "opener-triplets": json.dumps([{"text": TEXT, "opinions": OPENER}]),
}
HU_LIU = "[t]A title\nstrap[-2][u], weight[+1]##the strap digs in\n##i walk a lot"


def read(tmp_path, form, content):
    (tmp_path / "labels").write_text(content)
    notes = Notes()
    records = read_records(tmp_path / "labels", notes, form)
    return [make_gold_doc(BLANK, record, notes) for record in records], notes


@pytest.mark.parametrize("form", FILES)
def test_spans_are_brought_to_our_conventions(tmp_path, form):
    (doc,), _ = read(tmp_path, form, FILES[form])
    found = [(str(o.aspect), o.span.text, o.prior_polarity, o.polarity) for o in doc._.opinions]
    assert found == [
        ("strap", "comfy", "positive", "negative"),
        ("None", "light", "positive", "positive"),
    ]


def test_records_with_a_verdict_that_cannot_be_placed_are_counted(tmp_path):
    docs, notes = read(tmp_path, "hu-liu", HU_LIU + "\nzoom[+3]##what a zoom")
    assert [[aspect.text for aspect in doc._.aspects] for doc in docs] == [["zoom"]]
    assert list(notes.values()) == [2]


@pytest.mark.parametrize("form", ["oats", "dmaste", "memd"])
def test_a_bad_record_is_named(tmp_path, form):
    with pytest.raises(OpinionError, match=r"labels, (line|record) 1"):
        read(tmp_path, form, FILES[form].replace("NEG", "BAD").replace("negative", "bad"))


def test_what_partial_labels_allow(tmp_path, sample_docs):
    docs = (
        read(tmp_path, "oats", FILES["oats"])[0] + read(tmp_path, "hu-liu", "zoom[+3]##a zoom")[0]
    )
    scheme = Scheme.from_annotations([store.read(doc) for doc in [*docs, *sample_docs]])
    allowed = align(WordReader()(docs), [store.read(doc) for doc in docs], scheme).allowed
    names = [set(np.append(scheme.names, "-")[scheme.label_of[row]]) for row in allowed]
    types = {"COMPONENT", "FUNCTION", "FEATURE"}
    assert names[1] == names[-1] == types
    assert names[4] == {"-", "STRENGTHENS", "WEAKENS", *types}
    assert names[5] == {"positive"}
    assert allowed[-2].all()  # the words that judge "zoom" could be anywhere


def test_the_loss_sums_over_the_allowed_paths():
    rng = np.random.default_rng(0)
    crf = CRF(Templates([]), [], any_order(3))
    features = crf.featurize(np.zeros((4, 0), np.uint64), np.array([0, 4]))
    scores, allowed = rng.normal(size=(4, 3)), np.array([[1, 1, 0], [0, 1, 0], [1] * 3, [1, 0, 1]])
    paths = [(range(4), path) for path in product(range(3), repeat=4)]
    weights = np.exp([scores[path].sum() for path in paths])
    share = weights[[allowed[path].all() for path in paths]].sum() / weights.sum()
    assert crf.gradient(features, allowed > 0, scores)[0] == pytest.approx(-np.log(share))


@pytest.mark.parametrize("factory", ["opinion_crf", "opinion_hmm"])
def test_models_that_cannot_sum_refuse_a_mix(tmp_path, sample_docs, factory):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory)
    examples = as_examples(nlp, sample_docs[:20] + read(tmp_path, "oats", FILES["oats"])[0])
    nlp.initialize(lambda: examples)
    with pytest.raises(OpinionError, match="complete and partial"):
        nlp.update(examples)


def test_a_gold_triplet_matches_once_by_overlap():
    gold = [((0, 9), (10, 20), "positive"), (None, (30, 35), "negative")]
    found = [((5, 9), (10, 12), "positive"), ((5, 9), (15, 20), "positive"), ((0, 9), *gold[1][1:])]
    assert count_triplets([(found, gold)], by_overlap=True).right == 1
    assert count_triplets([(found, gold)]).right == 0
