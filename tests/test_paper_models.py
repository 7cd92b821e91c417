"""Table II's function types, the parts of speech under them, and the two trainers."""

from itertools import pairwise

import numpy as np
import pytest
import spacy
from conftest import ROOT, as_examples, records, triplets
from spacy.tokens import Doc

from spacy_opinion import OpinionError
from spacy_opinion.corpora.conllu import read_tagged
from spacy_opinion.models.architectures import build_crf, build_small_encoder
from spacy_opinion.models.crfsuite import import_weights, train_estimator
from spacy_opinion.models.functions import feature_set
from spacy_opinion.models.pos import PosTagger, bundled_tagger
from spacy_opinion.models.unconstrained import Unconstrained
from spacy_opinion.models.words import WordReader
from spacy_opinion.records import store

TEXT = "The lens is very sharp."
PENN = ["DT", "NN", "VBZ", "RB", "JJ", "."]


def crf(**settings):
    return "opinion_crf", {"model": {"@architectures": "spacy_opinion.CRF.v1", **settings}}


POS_MODELS = [("opinion_hmm", {}), crf(templates=["pos[-1]", "pos[0]"], iterations=20)]


def train(component, gold_docs, prepare=None, lang="en"):
    nlp = spacy.blank(lang)
    nlp.add_pipe(component[0], config=component[1])
    examples = as_examples(nlp, gold_docs)
    for example in examples if prepare else ():
        prepare(example.predicted)
    nlp.initialize(lambda: examples)
    return nlp, nlp.update(examples)[component[0]]


def reloaded(nlp):
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def with_tags(doc, tags):
    for token, tag in zip(doc, tags, strict=True):
        token.tag_ = tag
    return doc


def bundled_tags(doc, tagger=None):
    tagger = tagger or bundled_tagger()
    names = {spacy.strings.hash_string(tag): tag for tag in tagger.tags}
    return [names[tag] for tag in tagger.predict(WordReader()([doc])).tolist()]


def add_penn_tags(doc):
    return with_tags(doc, bundled_tags(doc))


def add_custom_tags(doc):
    return with_tags(doc, [f"my-{tag}" for tag in bundled_tags(doc)])


def test_the_bundled_tagger_uses_context_and_spelling():
    nlp = spacy.blank("en")
    assert bundled_tags(nlp(TEXT)) == PENN
    assert bundled_tags(nlp("I want to book a room"))[3] == "VB"
    assert bundled_tags(nlp("I read the book"))[3] == "NN"
    assert bundled_tags(nlp("It was glorpingly good"))[2] == "RB"


def test_a_tagger_learns_a_treebank(tmp_path):
    rows = ["# text", "1-2\tcan't\t_\t_\t_", "1\tca\t_\t_\tMD", "2\tn't\t_\t_\tRB", ""]
    path = tmp_path / "tiny.conllu"
    path.write_text("\n".join([*rows, "1\tgo\t_\t_\tVB", "1.1\tgone\t_\t_\tVBN"]))
    assert list(read_tagged(path)) == [(["ca", "n't"], ["MD", "RB"]), (["go"], ["VB"])]
    doc = Doc(spacy.blank("en").vocab, words=["ca", "n't", "go"])
    trained = PosTagger.trained(WordReader()([doc]), ["MD", "RB", "VB"])
    assert bundled_tags(doc, PosTagger.from_bytes(trained.to_bytes(), "it")) == ["MD", "RB", "VB"]


@pytest.mark.parametrize("component", POS_MODELS)
def test_a_model_trained_without_tags_ignores_them(component, sample_docs):
    nlp = reloaded(train(component, sample_docs)[0])
    assert records(nlp(with_tags(nlp.make_doc(TEXT), ["DT"] * 6))) == records(nlp(TEXT)) != []


@pytest.mark.parametrize("component", POS_MODELS)
def test_a_model_trained_on_penn_tags_decides_for_each_doc(component, sample_docs):
    nlp = reloaded(train(component, sample_docs, add_penn_tags)[0])
    taggings = [PENN, ["DT"] * 6, [""] * 6, ["DT"] * 5 + [""], ["NOUN"] * 6]
    docs = [with_tags(nlp.make_doc(TEXT), tags) for tags in taggings]
    with pytest.warns(UserWarning, match="bundled tagger stands in"):
        right, wrong, *unusable = map(records, nlp.pipe(docs))
    assert wrong != right != []
    assert unusable == [right] * 3


@pytest.mark.parametrize("component", POS_MODELS)
def test_a_model_trained_on_other_tags_asks_for_them(component, sample_docs):
    nlp = reloaded(train(component, sample_docs, add_custom_tags)[0])
    assert records(nlp(add_custom_tags(nlp.make_doc(TEXT))))
    with pytest.raises(OpinionError, match=r"without `token\.tag_`"):
        nlp(TEXT)


def test_other_languages_need_their_own_tagger(sample_docs):
    with pytest.raises(OpinionError, match="for English, not 'de'"):
        train(("opinion_hmm", {}), sample_docs[:5], lang="de")


def test_equal_combinations_have_equal_feature_sets():
    assert feature_set([1, 2]) == feature_set([2])
    assert feature_set([1, 2, 3, 4, 5]) == feature_set([5, 2]) == feature_set([1, 3, 4])
    assert len({feature_set([number]) for number in range(1, 9)}) == 8
    assert feature_set([1, 3, 5]).transitions == ("skip",)


@pytest.mark.parametrize("functions", [[1], [2], [3], [1, 4], [1, 5], [6], [7], [8]])
def test_every_function_type_learns(functions, sample_docs):
    gold = sample_docs[:25]
    nlp, _ = train(crf(functions=functions, iterations=15), gold)
    assert reloaded(nlp).evaluate(as_examples(nlp, gold))["triplet_f"] > 0.8


def test_function_types_see_normalised_words(sample_docs):
    nlp, _ = train(crf(functions=[2], iterations=30), sample_docs)
    assert triplets(nlp("The batteries are excelent.")) == [("batteries", "excelent", "positive")]


def test_a_training_beam_reaches_nearly_the_same_loss(sample_docs):
    exact, pruned = (
        train(crf(functions=[1, 3, 5], training_beam=beam), sample_docs[:30])[1]
        for beam in (None, 12)
    )
    assert pruned == pytest.approx(exact, rel=0.01)
    assert pruned != exact


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"functions": []}, "from 1 to 8"),
        ({"functions": [1, 9]}, "from 1 to 8"),
        ({"functions": [1, 3], "trainer": "crfsuite"}, "first order"),
        ({"functions": [6], "constrained": False}, "first order"),
        ({"training_beam": 5}, "at least 12"),
        ({"trainer": "crfsuite", "encoder": build_small_encoder(16, 16, 16, 0.0)}, "no encoder"),
    ],
)
def test_impossible_settings_are_named(settings, message):
    with pytest.raises(OpinionError, match=message):
        build_crf(**settings)


@pytest.mark.parametrize("name", ["paper", "hmm", "crfsuite"])
def test_the_configs_build(name):
    config = spacy.util.load_config(ROOT / "configs" / f"{name}.cfg")
    ((_, tagger),) = spacy.util.load_model_from_config(config, auto_fill=True).pipeline
    assert tagger.model.kind == ("hmm" if name == "hmm" else "crf")


@pytest.mark.parametrize("functions", [[1], [1, 2, 4]])
def test_both_trainers_reach_the_same_objective_and_tags(functions, sample_docs):
    pytest.importorskip("spacy_crfsuite")
    gold, unseen = sample_docs[:120], [doc.text for doc in sample_docs[120:220]]
    ours, our_loss = train(crf(functions=functions, iterations=500, constrained=False), gold)
    theirs, their_loss = train(crf(functions=functions, iterations=500, trainer="crfsuite"), gold)
    assert our_loss == pytest.approx(their_loss, rel=1e-3)
    found, wanted = (
        [list(store.read(doc).entities()) for doc in nlp.pipe(unseen)]
        for nlp in (ours, reloaded(theirs))
    )
    assert sum(map(len, wanted)) > 50
    assert sum(a != b for a, b in zip(found, wanted, strict=True)) <= 1  # a near tie may differ


def test_imported_weights_give_crfsuites_own_probabilities(sample_docs):
    pytest.importorskip("spacy_crfsuite")
    docs, model = sample_docs[:40], build_crf(templates=["word[0]", "word[-1]"])
    gold = model.begin(WordReader()(docs), [store.read(doc) for doc in docs])
    twin = Unconstrained(model.crf, model.crf.templates.keys(gold.words), gold)
    estimator = train_estimator(twin, 5.0, 20)
    import_weights(twin, estimator)
    assert twin.loss(5.0) == pytest.approx(estimator.training_log_.last_iteration["loss"], abs=1e-5)

    words = [{f"0:pattern:{row}": 1.0 for row in rows} for rows in twin.features.rows]
    sentences = [words[first:last] for first, last in pairwise(gold.words.sentences)]
    posterior = twin.crf.decode(twin.features)
    tags = [int(tag) for s in sentences for tag in estimator.predict_single(s)]
    marginals = [
        [word[str(tag)] for tag in range(len(word))]
        for sentence in sentences
        for word in estimator.predict_marginals_single(sentence)
    ]
    assert posterior.path.tolist() == tags
    np.testing.assert_allclose(posterior.unary, marginals, atol=1e-12)
