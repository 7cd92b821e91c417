"""Training through `spacy train` and through the Python API."""

import json

import pytest
import spacy
from conftest import ROOT, as_examples, records, triplets
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.training import Example
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora import docbin
from spacy_opinion.corpora.gold import Notes, make_gold_doc, make_record
from spacy_opinion.records import store
from spacy_opinion.records.annotation import Aspect, Verdict
from spacy_opinion.training.calibration import calibrate
from spacy_opinion.training.noise import make_noise

SPARSE = {"model": {"@architectures": "spacy_opinion.CRF.v1"}}


@pytest.fixture(scope="module")
def corpus(sample_docs, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "sample.spacy"
    docbin.write(path, sample_docs[:150])
    return path


def run_training(config, corpus, output, **overrides):
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    train(ROOT / "configs" / config, output, overrides=paths | overrides)
    return spacy.load(output / "model-best")


@pytest.mark.parametrize(
    "config, overrides",
    [("crf.cfg", {}), ("small.cfg", {"training.max_steps": 200, "training.eval_frequency": 200})],
)
def test_spacy_train_learns_its_corpus_and_saving_changes_nothing(
    corpus, tmp_path, config, overrides
):
    nlp = run_training(config, corpus, tmp_path, **overrides)
    evaluate(str(tmp_path / "model-best"), corpus, output=tmp_path / "scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert 0.8 < scores["triplet_f"] == pytest.approx(nlp.meta["performance"]["triplet_f"])
    assert set(scores["opinions_per_type"]["COMPONENT"]) == {"p", "r", "f"}


def test_a_transformer_trains_saves_and_reads_long_text(corpus, sample_docs, tmp_path):
    transformers = pytest.importorskip("transformers")
    import tokenizers

    pieces = tokenizers.BertWordPieceTokenizer()
    pieces.train_from_iterator([doc.text for doc in sample_docs], 600)
    source = tmp_path / "tiny"
    transformers.BertTokenizerFast(vocab=pieces.get_vocab()).save_pretrained(source)
    shape = {"hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 128}
    config = transformers.BertConfig(vocab_size=600, num_hidden_layers=1, **shape)
    transformers.BertModel(config).save_pretrained(source)
    encoder = "components.opinion_crf.model.encoder"
    overrides = {f"{encoder}.name": str(source), f"{encoder}.frozen_layers": 0}
    overrides |= {f"{encoder}.rate_scale": 1.0, "training.optimizer.learn_rate.initial_rate": 0.01}
    overrides |= {"training.max_steps": 300, "training.eval_frequency": 300}
    run_training("transformer.cfg", corpus, tmp_path / "out", **overrides)
    source.rename(tmp_path / "gone")

    nlp = spacy.load(tmp_path / "out" / "model-best")
    assert nlp.evaluate(as_examples(nlp, sample_docs[:150]))["triplet_f"] > 0.5
    known = next(doc.text for doc in sample_docs if triplets(doc) == triplets(nlp(doc.text)) != [])
    long = nlp("zqxjkvwzqxj " * 2000 + "\n\n" + known)
    assert triplets(long)[-1] == triplets(nlp(known))[-1]


def own_labels(nlp):
    for aspect, label in [("latte", "DRINK"), ("scone", "FOOD"), ("mocha", "DRINK")] * 3:
        for word, prior in [("tasty", "positive"), ("stale", "negative")]:
            entities = [Aspect(0, 5, label), Verdict(9, 14, prior)]
            record = make_record(f"{aspect} is {word}", entities, [(1, 0)], {})
            yield make_gold_doc(nlp, record, Notes())


@pytest.mark.parametrize("lang", ["en", "de"])
def test_users_own_labels_and_language(lang):
    nlp = spacy.blank(lang)
    pipe = nlp.add_pipe("opinion_crf", config=SPARSE)
    examples = as_examples(nlp, own_labels(nlp))
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    [opinion] = nlp("scone is stale")._.opinions
    assert (opinion.aspect.label_, opinion.polarity) == ("FOOD", "negative")
    assert set(pipe.labels) == {"DRINK", "FOOD", "positive", "negative"}


def test_an_untrained_model_says_so_also_after_saving(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf", config=SPARSE)
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        with pytest.raises(OpinionError, match="not trained"):
            pipeline("Nice lens.")


def test_partial_and_unlabelled_corpora_are_refused(sample_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf", config=SPARSE)
    examples = as_examples(nlp, sample_docs[:20])
    nlp.initialize(lambda: examples)
    with pytest.raises(OpinionError, match="whole corpus in one update"):
        nlp.update(examples[:10])
    with pytest.raises(OpinionError, match="1 of 21 examples carry no opinion labels"):
        nlp.update([*examples, Example.from_dict(nlp.make_doc("Nice lens."), {})])


def test_a_bare_initialize_keeps_the_bundled_weights(nlp):
    other = spacy.blank("en")
    other.add_pipe("opinion_crf")
    other.initialize()
    assert records(other("Nice lens.")) == records(nlp("Nice lens.")) != []


def test_the_bundled_model_can_be_fine_tuned(sample_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    examples = as_examples(nlp, sample_docs[:60])
    before = nlp.evaluate(examples)["triplet_f"]
    optimizer = nlp.resume_training()
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["triplet_f"] > before + 0.05
    with pytest.raises(OpinionError, match="'DRINK' is new"):
        nlp.update(as_examples(nlp, own_labels(nlp)))


@pytest.mark.parametrize("template", ["word", "colour[0]", "word[0]@next"])
def test_a_bad_template_is_named(template):
    with pytest.raises(OpinionError, match="Template"):
        config = {"model": {**SPARSE["model"], "templates": [template]}}
        spacy.blank("en").add_pipe("opinion_crf", config=config)


def test_calibration_mends_skewed_confidences(sample_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf").ready_model().calibration += [0, -3]
    before, after = calibrate(nlp, sample_docs)
    assert before > 0.2 and after < 0.07


def test_noise_changes_the_text_and_keeps_each_span_on_its_words(sample_docs):
    spacy.util.fix_random_seed(0)
    nlp, augment, n_changed = spacy.blank("en"), make_noise(1.0), 0
    for example in as_examples(nlp, sample_docs):
        [noisy] = augment(nlp, example)
        n_changed += noisy.text != example.text
        entities = (store.read(e.reference).entities() for e in (example, noisy))
        for old, new in zip(*entities, strict=True):
            was, now = (
                example.text[old.start : old.end].lower(),
                noisy.text[new.start : new.end].lower(),
            )
            assert was[0] == now[0] and was[-1] in now[-2:] and abs(len(was) - len(now)) <= 3
    assert n_changed > len(sample_docs) / 2


def test_score_rewrites_only_the_table_of_a_model_card(tmp_path):
    labelled, card = tmp_path / "test.txt", tmp_path / "card.md"
    labelled.write_text("The [lens|CO1] is [excellent|P>1].\nThe [strap|CO1] is [awful|P>1].\n")
    card.write_text("Above\n<!-- scores -->\nstale\n<!-- end -->\nBelow\n")
    CliRunner().invoke(app, ["score", "opinion_crf", str(labelled), "--card", str(card)])
    lines = card.read_text().splitlines()
    assert "| triplet | 50.0 | 50.0 | 50.0 |" in lines
    assert (lines[0], lines[-1]) == ("Above", "Below")
    assert "stale" not in lines
