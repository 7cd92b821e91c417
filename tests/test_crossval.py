import json
import random
from collections import Counter

import pytest
import spacy
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora import docbin
from spacy_opinion.corpora.formats import read_records
from spacy_opinion.corpora.gold import Record
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.models.functions import feature_set
from spacy_opinion.records.annotation import Annotation, Aspect
from spacy_opinion.training import experiment
from spacy_opinion.training.experiment import Experiment, Run, Settings
from spacy_opinion.training.folds import divide
from spacy_opinion.training.learner import Learner

SETTINGS = Settings(folds=4, seed=0, expansion=1, variance=10.0, iterations=8)
QUICK = ["--folds", "4", "--iterations", "8", "--jobs", "1"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Eight reviews. Every sentence starts with its review's own word, which no synonym changes."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("crossval")
    aspects = ["[lens|CO1]", "[battery life|FE1]", "[picture|FE1]", "[strap|CO1]"]
    verdicts = ["[good|P>1]", "[very|S] [bad|N>1]", "not [good|P!>1]", "[great|P>1]"]
    reviews = [
        "\n".join(f"review{n} the {aspect} is {rng.choice(verdicts)}." for aspect in aspects)
        for n in range(8)
    ]
    (folder / "tiny.txt").write_text("\n\n".join(reviews))
    docbin.write(folder / "tiny.spacy", read_docs(folder / "tiny.txt", spacy.blank("en")))
    about = {"name": "toy", "description": "made-up <b>text", "sentences": {"tiny": 32}}
    (folder / "corpus.json").write_text(json.dumps(about))
    return folder / "tiny.spacy"


@pytest.fixture(scope="module")
def labelled(corpus):
    return list(read_records(corpus.with_suffix(".txt"), Counter()))


@pytest.fixture(scope="module")
def output(corpus):
    run_command(corpus, corpus.parent / "out")
    return corpus.parent / "out"


def run_command(corpus, output, *options):
    arguments = ["crossval", str(corpus), "-o", str(output), *QUICK, *options]
    CliRunner().invoke(app, arguments, catch_exceptions=False)


def reviews_in(texts):
    return {text.split()[0] for text in texts}


@pytest.mark.parametrize("seed", range(5))
def test_parts_keep_reviews_whole_and_lose_nothing(seed):
    rng = random.Random(seed)
    sources = [{"domain": rng.choice("ab"), "review": rng.randrange(40)} for _ in range(400)]
    records = [Record(str(n), Annotation(), source) for n, source in enumerate(sources)]
    parts = divide(records, 10, seed)
    assert sorted(r.text for part in parts for r in part) == sorted(r.text for r in records)
    reviews = [{tuple(r.source.values()) for r in part} for part in parts]
    assert sum(map(len, reviews)) == len(set.union(*reviews))
    assert max(map(len, parts)) - min(map(len, parts)) <= 10
    assert parts == divide(records, 10, seed) != divide(records, 10, seed + 1)


def test_no_model_learns_from_a_held_out_review_or_a_variant_of_it(labelled, tmp_path, monkeypatch):
    folds, fit = [[]], Learner.fit

    def recording_fit(learner, docs):
        folds[-1].extend(doc.text for doc in docs)
        fit(learner, docs)

    monkeypatch.setattr(Learner, "fit", recording_fit)
    trial = Experiment(labelled, SETTINGS, tmp_path, on_fold=lambda _: folds.append([]))
    trial.run([Run("crf"), Run("hmm"), Run("hmm", "labelled")])
    originals = {record.text for record in labelled}
    for part, texts in zip(trial.parts, folds[:-1], strict=True):
        assert reviews_in(texts) == reviews_in(originals) - reviews_in(r.text for r in part)
        assert set(texts) - originals  # the variants were among them


def test_held_out_and_self_tagged_labels_cannot_change_a_prediction(labelled, tmp_path):
    def first_fold(spoilt_parts):
        parts = divide(labelled, SETTINGS.folds, SETTINGS.seed)
        spoilt = reviews_in(record.text for n in spoilt_parts for record in parts[n])
        wrong = Annotation([Aspect(8, 11, "FEATURE")])
        records = [
            r._replace(annotation=wrong) if reviews_in([r.text]) <= spoilt else r for r in labelled
        ]
        return Experiment(records, SETTINGS, tmp_path).run([Run("hmm")])[Run("hmm")][0]

    clean = first_fold([])
    assert first_fold([0, 1]) == clean  # part 0 is held out, and part 1 is self-tagged
    assert first_fold([2]) != clean


def test_reports_name_the_corpus_and_hold_every_table(output):
    results = json.loads((output / "methods.json").read_text())
    markdown = (output / "methods.md").read_text()
    assert results["corpus"]["name"] == "tiny.spacy of toy"
    assert r"Corpus: tiny.spacy of toy (from made-up \<b\>text)" in markdown
    for scoring, title in (("tag", "by tag"), ("span", "by exact span")):
        methods, negation = results[scoring]["methods"], results[scoring]["negation"]
        assert methods["CRF"]["COMPONENT"]["f"]["mean"] > 0.8
        assert "COMPONENT" not in methods["Rules"]
        f = {mode: row["scores"]["opinion"]["f"]["mean"] for mode, row in negation.items()}
        assert f["none"] < f["window"] == methods["CRF"]["opinion"]["f"]["mean"]
        assert f"## Table IV, {title}" in markdown and f"## Table V, {title}" in markdown
    assert [f["accepted"] + f["rejected"] for f in results["self_tagging"]["CRF"]] == [8] * 4
    assert (output / "methods.png").read_bytes().startswith(b"\x89PNG")


def test_resume_fits_nothing_again_unless_a_setting_changed(corpus, output, monkeypatch):
    before = (output / "methods.json").read_bytes()
    monkeypatch.setattr(experiment, "Learner", None)
    run_command(corpus, output, "--resume")
    assert (output / "methods.json").read_bytes() == before
    for options in (["--resume", "--variance", "1"], []):
        with pytest.raises(TypeError, match="not callable"):
            run_command(corpus, output, *options)


def test_processes_give_the_same_predictions(labelled, tmp_path):
    one, two = (
        Experiment(labelled, SETTINGS, tmp_path / str(jobs), jobs=jobs).run([Run("crf")])
        for jobs in (1, 2)
    )
    assert one == two


def test_rounds_build_on_the_winner_and_fit_equal_sets_once(
    corpus, labelled, tmp_path, monkeypatch
):
    gold, fitted = {record.text: record.annotation for record in labelled}, []

    class RightWithTypes4And7:
        def __init__(self, config):
            self.functions = config["components"]["opinion_crf"]["model"]["functions"]

        def fit(self, docs):
            fitted.append(feature_set(self.functions))

        def tag(self, texts):
            n_right = 4 * len({4, 7} & set(self.functions))
            return [gold[text] if n < n_right else Annotation() for n, text in enumerate(texts)]

    monkeypatch.setattr(experiment, "Learner", RightWithTypes4And7)
    run_command(corpus, tmp_path, "--functions")
    rounds = json.loads((tmp_path / "functions.json").read_text())["rounds"]
    tried = [sum(len(row["combinations"]) for row in each["feature_sets"]) for each in rounds]
    assert tried == [1, 15, 3, 1]
    winners = [each["feature_sets"][each["winner"]]["combinations"][0] for each in rounds]
    assert winners == [[1], [1, 4], [1, 4, 7], [1, 4, 7, 8]]
    assert set(Counter(fitted).values()) == {SETTINGS.folds}
    assert "| 3 | 1+4+7 | 100.0 / 100.0 / 100.0 |" in (tmp_path / "functions.md").read_text()


@pytest.mark.parametrize(("folds", "message"), [("3", "at least 4"), ("9", "corpus has 8")])
def test_impossible_folds_are_named(corpus, tmp_path, folds, message):
    with pytest.raises(OpinionError, match=message):
        run_command(corpus, tmp_path, "--folds", folds)
