"""Training and scoring the sentence components."""

import json

import numpy as np
import pytest
import spacy
from conftest import ROOT, as_examples
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora import docbin
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.models import word_network
from spacy_opinion.models.context import Context
from spacy_opinion.models.degree import DegreeSVM
from spacy_opinion.models.pos_source import PosSource
from spacy_opinion.models.sentence_classifier import Recipe, SentenceClassifier
from spacy_opinion.models.sentences import SentenceReader
from spacy_opinion.records import sentence_store
from spacy_opinion.records.sentence_labels import POLARITIES, Labels, Sentence
from spacy_opinion.scoring.sentences import FIELDS, score_sentences
from spacy_opinion.training import sentence_results

NEWS = ROOT / "assets" / "news"
CONFIG = ROOT / "configs" / "sentences.cfg"
NLP = spacy.blank("en")


def written(lang, name):
    return list(read_docs(NEWS / lang / f"{name}.txt", spacy.blank(lang)))


def trained(factory, gold, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    examples = as_examples(nlp, gold)
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    return nlp


def context_of(texts):
    return Context(SentenceReader("en")(list(NLP.pipe(texts))), PosSource.BUNDLED)


def labelled(text, *passes):
    """Each word is a sentence, with a list of passes."""
    doc = NLP(text)
    rows = zip(doc, passes, strict=True)
    sentence_store.write(doc, [Sentence(t.idx, t.idx + len(t), labels) for t, labels in rows])
    return doc


@pytest.mark.parametrize(("lang", "name"), [("en", "world"), ("zh", "tech")])
def test_spacy_trains_evaluates_and_bundles_them(lang, name, tmp_path):
    paths = {"paths.train": NEWS / lang / f"{name}_1.txt", "paths.dev": tmp_path / "dev.spacy"}
    docbin.write(paths["paths.dev"], written(lang, f"{name}_2"))
    overrides = {"nlp.lang": lang, **{key: str(path) for key, path in paths.items()}}
    train(CONFIG, tmp_path, overrides=overrides)
    model = tmp_path / "model-best"
    scores = evaluate(str(model), paths["paths.dev"])
    floors = {
        "opinionated_macro_f": 0.7,
        "polarity_macro_f": 0.4,
        "holder_f": 0.4,
        "target_f": 0.25,
    }
    assert {key: scores[key] for key, floor in floors.items() if scores[key] < floor} == {}
    in_training = json.loads((model / "meta.json").read_text())["performance"]
    f_scores = {key: value for key, value in in_training.items() if key.endswith("_f")}
    assert {key: scores[key] for key in f_scores} == pytest.approx(f_scores)
    CliRunner().invoke(app, ["bundle", str(model), "-o", str(tmp_path / "out")])
    bundled = {file.name for file in (tmp_path / "out").iterdir()}
    assert bundled == {f"{lang}_{kind}.weights" for kind in ("sentences", "polarity", "holders")}


@pytest.mark.parametrize("features", ["paper", "extended"])
@pytest.mark.parametrize("method", ["maxent", "word_crf", "sentence_crf"])
def test_each_method_learns_and_is_saved_whole(method, features):
    nlp = trained("opinion_sentences", written("en", "world_1"), method=method, features=features)
    examples = as_examples(nlp, written("en", "world_2"))
    score = nlp.evaluate(examples)["opinionated_macro_f"]
    assert score > 0.6
    other = spacy.blank("en")
    other.add_pipe("opinion_sentences").from_bytes(nlp.get_pipe("opinion_sentences").to_bytes())
    assert other.evaluate(examples)["opinionated_macro_f"] == score


@pytest.mark.parametrize(
    ("config", "reads_context"),
    [
        ({"method": "sentence_crf"}, True),
        ({"method": "word_crf", "features": "paper"}, True),
        ({"method": "maxent", "features": "paper"}, True),
        ({"method": "maxent", "context": False}, False),
    ],
)
def test_only_the_document_can_settle_an_ambiguous_sentence(config, reads_context, tmp_path):
    texts = {"NEG/A": ("Awful.", "Vile.", "So."), "-": ("Monday.", "Noon.", "So.")}
    documents = ["# t\n" + "".join(f"Y {key} {s}\n" for s in texts[key]) for key in texts]
    (tmp_path / "news.txt").write_text("".join(documents) * 20)
    nlp = trained("opinion_sentences", list(read_docs(tmp_path / "news.txt", NLP)), **config)
    last = [nlp("\n".join(each))._.opinion_sentences[-1].opinionated for each in texts.values()]
    assert last == [True, False] if reads_context else last[0] == last[1]


def test_training_degrees_are_out_of_fold():
    """Each document has words of its own and a random degree, so only a leak could tell it."""
    degrees = np.random.default_rng(0).integers(3, size=90)
    context = context_of(f"a{n} b{n} c{n} d{n}" for n in range(90))
    svm, guesses = DegreeSVM.trained(context, degrees)
    assert (svm.predict(context) == degrees).mean() > 0.9
    assert (guesses == degrees).mean() < 0.5


def test_maximum_entropy_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    vocabulary = np.array(["red", "green", "blue", "cat", "dog", "fish", "tree", "rock"])
    present = np.array([random.permutation(8) < 4 for _ in range(300)])
    classes = (present @ random.normal(size=(8, 4)) + random.gumbel(size=(300, 4))).argmax(axis=1)
    context = context_of(" ".join(vocabulary[row]) for row in present)
    ours = SentenceClassifier(Recipe(["word[0]"], []), 4)
    ours.fit(context, classes)
    features = present / 2  # the root of a sentence's length
    expected = LogisticRegression(tol=1e-8).fit(features, classes).predict_proba(features)
    assert ours.probabilities(context) == pytest.approx(expected, abs=0.02)


def test_the_networks_gradient_matches_finite_differences(monkeypatch):
    monkeypatch.setattr(word_network, "_FEWEST_STEPS", 1)
    context = context_of(["Li hates the plan. Wu hates the toll.", "Li hates it."])
    network = word_network.WordNetwork.trained(context, np.arange(len(context.words)) % 3, 3)
    batch, random = network._read(context), np.random.default_rng(0)
    scores, backprop = network._score(batch, np.random.default_rng(1))
    d_scores = random.normal(size=scores.shape).astype("f")
    for name, gradient in backprop(d_scores).items():
        values, step, losses = network._params[name], 0.01 * gradient / np.linalg.norm(gradient), []
        for sign in (1, -1, 0):
            network._params[name] = values + sign * step
            losses.append((network._score(batch, np.random.default_rng(1))[0] * d_scores).sum())
        assert (losses[0] - losses[1]) / 2 == pytest.approx((gradient * step).sum(), rel=0.02), name


def test_corpora_that_cannot_teach_are_refused(sample_docs):
    with pytest.raises(OpinionError, match="carry no sentence labels"):
        trained("opinion_sentences", sample_docs[:2])
    with pytest.raises(OpinionError, match="a label for holders or targets"):
        trained("opinion_holders", [labelled("a", [Labels(True)])])
    with pytest.raises(OpinionError, match="has a holder or a target"):
        trained("opinion_holders", [labelled("a", [Labels(False, holders=())])])
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_polarity")
    examples = as_examples(nlp, written("en", "world_1"))
    nlp.initialize(lambda: examples)
    with pytest.raises(OpinionError, match="whole corpus"):
        nlp.update(examples[:3])


def test_a_bare_initialize_keeps_the_bundled_weights():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_sentences")
    nlp.initialize()
    assert nlp("Critics condemned the plan as a disgrace.")._.opinion_sentences[0].opinionated


def score(predicted, gold):
    return score_sentences([spacy.training.Example(predicted, gold)], fields=FIELDS)


def test_lenient_takes_the_majority_and_strict_the_unanimous():
    yes, no = Labels(True), Labels(False)
    gold = labelled("a b c d", [yes] * 3, [no, yes, yes], [yes, no, no], [no] * 3)
    scores = score(labelled("a b c d", [yes], [no], [yes], [yes]), gold)
    assert (scores["opinionated_p"], scores["opinionated_r"]) == (pytest.approx(1 / 3), 0.5)
    assert (scores["opinionated_strict_p"], scores["opinionated_strict_r"]) == (0.5, 1.0)
    assert scores["holder_f"] is scores["polarity_macro_f"] is None


def test_polarity_macro_f_agrees_with_scikit_learn():
    sides = np.random.default_rng(0).choice(POLARITIES, (2, 60)).tolist()
    docs = [labelled("a " * 60, *([Labels(polarity=each)] for each in side)) for side in sides]
    assert score(*docs)["polarity_macro_f"] == pytest.approx(f1_score(*sides, average="macro"))


def test_a_span_overlaps_only_once():
    def holding(*spans):
        return labelled("abcdefgh", [Labels(True, holders=spans)])

    scores = score(holding((0, 8)), holding((0, 2), (4, 6)))
    assert (scores["holder_p"], scores["holder_r"], scores["holder_exact_f"]) == (1.0, 0.5, 0.0)
    assert score(holding((0, 1), (1, 2)), holding((0, 2)))["holder_p"] == 0.5


def test_the_command_writes_the_papers_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(word_network, "_FEWEST_STEPS", 1)
    monkeypatch.setattr(sentence_results, "_N_FOLDS", 2)
    for lang, other in {"en": "newssd", "zh": "nlpcc"}.items():
        docs = written(lang, "world_1")
        for part in ("train", "written", f"{other}_train"):
            docbin.write(tmp_path / lang / f"{part}.spacy", docs[:3])
        for part in ("test", "test_hant", f"{other}_test"):
            docbin.write(tmp_path / lang / f"{part}.spacy", docs[3:5])
    result = CliRunner().invoke(app, ["sentences", str(tmp_path), "-o", str(tmp_path / "out")])
    assert result.exit_code == 0, result.exception
    tables = (tmp_path / "out" / "sentences.md").read_text("utf-8")
    figures = json.loads((tmp_path / "out" / "sentences.json").read_text())
    assert f"| English | Bundled | {figures['en/test']['Bundled']['opinionated_f']:.3f} /" in tables
    for expected in ("Traditional Chinese", "without context", "NTCIR's own data", "| 0.86 |"):
        assert expected in tables
