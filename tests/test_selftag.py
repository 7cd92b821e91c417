from collections import Counter

import pytest
import spacy
from conftest import ROOT
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_opinion import OpinionError, get_opinions, self_tag
from spacy_opinion.cli import app
from spacy_opinion.corpora import docbin
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.records.annotation import Annotation, Aspect, Link, Verdict
from spacy_opinion.training.learner import Learner, tagger_config

LABELLED = [
    f"The [{aspect}|CO1] is [{word}|{mark}>1]."
    for aspect in ("lens", "strap", "screen", "battery", "case", "grip")
    for word, mark in (("great", "P"), ("awful", "N"), ("good", "P"), ("bad", "N"))
]


@pytest.fixture(scope="module")
def labelled_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("selftag") / "labelled.txt"
    path.write_text("\n".join(LABELLED))
    return path


@pytest.fixture(scope="module")
def labelled(labelled_file):
    return list(read_docs(labelled_file, spacy.blank("en")))


def summary(doc):
    return [(o.aspect.text, o.span.text, o.polarity) for o in get_opinions(doc)]


def script_votes(monkeypatch, vote):
    """Replace the models by `vote(number of the fit, text)`. Returns each fit's texts."""
    fits = []
    monkeypatch.setattr(Learner, "fit", lambda _, docs: fits.append([doc.text for doc in docs]))
    monkeypatch.setattr(Learner, "tag", lambda _, texts: [vote(len(fits) - 1, t) for t in texts])
    return fits


def aspect(label):
    return Annotation([Aspect(0, 1, str(label))])


@pytest.mark.parametrize("model", ["crf", "hmm", load_config(ROOT / "configs" / "crf.cfg")])
def test_new_sentences_get_the_right_labels(labelled, model):
    tagged = self_tag(labelled, ["The tripod is great.", "The hood is awful."], model)
    assert [summary(doc) for doc in tagged.docs] == [
        [("tripod", "great", "positive")],
        [("hood", "awful", "negative")],
    ]
    assert tagged.rejected == []


def test_two_votes_of_three_decide_and_rounds_end_when_none_is_accepted(labelled, monkeypatch):
    def vote(fit, text):
        return aspect({"a": "ALL", "b": "TWO" if fit else "ONE", "c": fit}[text])

    script_votes(monkeypatch, vote)
    seen = []
    tagged = self_tag(labelled, ["a", "b", "c"], on_round=seen.append)
    assert [doc._.aspects[0].label_ for doc in tagged.docs] == ["ALL", "TWO"]
    assert tagged.rejected == ["c"]
    assert seen == tagged.rounds == [(1, 2, 1), (2, 0, 1)]


def test_only_a_group_that_grew_is_fitted_again_and_can_change_its_vote(labelled, monkeypatch):
    def vote(fit, text):
        if text == "a":
            return aspect("ALL")
        grown = next((g for g in range(3) if fit > 2 and fits[g] == fits[fit][:-1]), None)
        return aspect(fit if grown is None else (grown + 1) % 3)

    fits = script_votes(monkeypatch, vote)
    tagged = self_tag(labelled, ["a", "b"])
    assert tagged.rounds == [(1, 1, 1), (2, 1, 0)]
    assert [len(texts) for texts in fits] == [8, 8, 8, 9]
    assert Counter(text for texts in fits[:3] for text in texts) == Counter(
        d.text for d in labelled
    )


def test_agreement_is_on_tags_and_not_on_links(labelled, monkeypatch):
    def vote(fit, text):
        prior = "positive" if text == "a b c" else ("positive", "negative", "neutral")[fit % 3]
        aspects = [Aspect(0, 1, "FEATURE"), Aspect(2, 3, "FEATURE")]
        return Annotation(aspects, [Verdict(4, 5, prior)], [Link(0, fit % 3 - 1)])

    script_votes(monkeypatch, vote)
    assert [doc.text for doc in self_tag(labelled, ["a b c"]).docs] == ["a b c"]
    assert self_tag(labelled, ["x y z"]).rejected == ["x y z"]


def test_variants_stay_in_the_group_of_their_sentence(labelled, monkeypatch):
    fits = script_votes(monkeypatch, lambda fit, _: aspect(fit))
    self_tag(labelled, ["a"])
    self_tag(labelled, ["a"], expansion=1)
    for plain, expanded in zip(fits[:3], fits[3:], strict=True):
        assert expanded[:8] == plain
        assert 8 < len(expanded) <= 16


def test_a_config_that_learns_in_steps_is_trained_for_its_steps(labelled):
    overrides = {"training.max_steps": 150, "training.batcher.size": 8}
    learner = Learner(load_config(ROOT / "configs" / "small.cfg", overrides))
    learner.fit(labelled)
    (found,) = learner.tag(["The lens is awful."])
    assert [(v.start, v.prior) for v in found.verdicts] == [(12, "negative")]


def test_bad_arguments_are_named(labelled):
    with pytest.raises(OpinionError, match="There are 2"):
        self_tag(labelled[:2], ["Good."])
    with pytest.raises(OpinionError, match="'svm'"):
        self_tag(labelled, ["Good."], "svm")
    with pytest.raises(OpinionError, match="one string"):
        self_tag(labelled, "Good.")
    with pytest.raises(OpinionError, match="tagger that learns"):
        self_tag(labelled, ["Good."], tagger_config("opinion_rules"))


def test_the_command_accounts_for_every_sentence(labelled_file, tmp_path):
    reviews, dev, output = tmp_path / "reviews.txt", tmp_path / "dev.txt", tmp_path / "all.spacy"
    reviews.write_text("The tripod is great. The lens is bad. The hood is bad.\n\nThe cap is good.")
    dev.write_text("the [hood|CO1] is [bad|N>1] .")
    arguments = [labelled_file, reviews, "-o", output, "--held-out", dev]
    result = CliRunner().invoke(app, ["selftag", *map(str, arguments)], catch_exceptions=False)
    docs = list(docbin.read(output, spacy.blank("en").vocab))
    assert [doc.text for doc in docs[len(LABELLED) :]] == [
        "The tripod is great.",
        "The cap is good.",
    ]
    for line in (
        "Round 1: 2 accepted, 0 left",
        "1 empty reviews",
        "1 sentences left out: held out",
        "1 sentences left out: repeated",
        "0 sentences rejected",
    ):
        assert line in result.output
