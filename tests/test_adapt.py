"""Going on from the bundled model: `adapt`, and new labels with `start_from`."""

import polars as pl
import pytest
import spacy
from conftest import as_examples, records, triplets
from typer.testing import CliRunner

from spacy_opinion import OpinionError, adapt
from spacy_opinion.cli import app
from spacy_opinion.corpora.reader import read_docs

# Made-up jargon, with untyped aspects as a user's first labels often have.
JARGON = [
    f"The [{aspect}|CO1] is [{word}|{mark}>1]."
    for aspect in ("hull", "mast", "keel", "rudder", "sail")
    for word, mark in (("yarely", "P"), ("crank", "N"))
]


def bundled():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    return nlp


def triplet_f(nlp, docs):
    return nlp.evaluate(as_examples(nlp, docs))["triplet_f"]


def run(*arguments):
    return CliRunner().invoke(app, ["adapt", *map(str, arguments)])


def test_the_command_learns_jargon_and_keeps_the_rest(tmp_path, nlp, sample_docs):
    (tmp_path / "train.txt").write_text("\n".join(JARGON[:8]))
    (tmp_path / "dev.txt").write_text("\n".join(JARGON[8:]))
    (tmp_path / "reviews.csv").write_text("text\nA crank old boat.\nThe sail is crank.\n")
    result = run(
        *("--labelled", tmp_path / "train.txt", "--dev", tmp_path / "dev.txt"),
        *("--reviews", tmp_path / "reviews.csv", "-o", tmp_path / "out"),
    )
    assert "1 unlabelled and 8 labelled" in result.output
    assert "After:  triplet F 100" in result.output
    assert "Before: triplet F 100" not in result.output
    adapted = spacy.load(tmp_path / "out")
    assert triplets(adapted("The boom is crank.")) == [("boom", "crank", "negative")]
    assert triplet_f(adapted, sample_docs) > triplet_f(nlp, sample_docs) - 0.02
    assert "exists already" in str(run("-o", tmp_path / "out").exception)


def test_a_teacher_passes_on_what_it_knows(tmp_path):
    (tmp_path / "train.txt").write_text("\n".join(JARGON))
    teacher, student = bundled(), bundled()
    gold = list(read_docs(tmp_path / "train.txt", teacher))
    adapt(teacher, labelled=gold)
    before = triplet_f(student, gold)
    adapt(student, [doc.text for doc in gold], teacher=teacher)
    assert before < triplet_f(student, gold) == 1


def test_unlabelled_reviews_teach_the_word_for_the_product():
    verdicts = ("great", "awful", "excellent", "boring", "good", "terrible", "wonderful", "useless")
    forms = ("This matter is {}.", "I found this matter {}.", "What a {} matter!")
    nlp, text = bundled(), "A really amazing matter."
    assert not nlp(text)._.aspects
    adapt(nlp, [form.format(verdict) for form in forms for verdict in verdicts] * 20)
    assert triplets(nlp(text)) == [("matter", "amazing", "positive")]


def test_adapting_one_pipeline_leaves_others_alone(nlp):
    text = "The zoom is slow."
    before, other = records(nlp(text)), bundled()
    adapt(other, ["A slow zoom, and a fine lens."])
    assert records(nlp(text)) == before != records(other(text))


def test_there_must_be_something_to_adapt_to_and_with():
    with pytest.raises(OpinionError, match="no reviews"):
        adapt(bundled(), [" "])
    hmm = spacy.blank("en")
    hmm.add_pipe("opinion_hmm")
    with pytest.raises(OpinionError, match="small encoder"):
        adapt(hmm, ["Fine."])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"reviews": "reviews.csv"}, "list or a column"),
        ({"reviews": pl.DataFrame({"text": ["Fine."]})}, "list or a column"),
        ({"reviews": pl.Series(["Fine.", None])}, "1 of the reviews are not text"),
        ({"labelled": "train.txt"}, "read_docs"),
        ({"labelled": [spacy.blank("en")("Fine.")]}, "must mark aspects"),
    ],
)
def test_what_is_not_text_or_labels_is_refused(given, cause):
    with pytest.raises(OpinionError, match=cause):
        adapt(bundled(), **given)


def test_a_generator_and_another_key_teach_the_same():
    reviews = ["A slow zoom.", "The lens is fine."]
    plain, keyed = bundled(), spacy.blank("en")
    keyed.add_pipe("opinion_crf", config={"key": "mine"})
    adapt(plain, reviews)
    adapt(keyed, iter(reviews))
    assert plain.get_pipe("opinion_crf").to_bytes() == keyed.get_pipe("opinion_crf").to_bytes()


def test_the_command_takes_an_encoding_and_leaves_out_other_languages(tmp_path):
    (tmp_path / "reviews.csv").write_text("text\n物流很快，就是电池不太耐用。\n", "gb18030")
    result = run(
        "--reviews", tmp_path / "reviews.csv", "--encoding", "gb18030", "-o", tmp_path / "out"
    )
    assert "1 reviews left out: their language is not 'en'" in result.output
    assert "no reviews" in str(result.exception)
    assert not (tmp_path / "out").exists()


def test_starting_from_the_bundled_encoder_needs_few_labels(sample_docs):
    def train(start_from):
        encoder = {"@architectures": "spacy_opinion.SmallEncoder.v1", "dropout": 0.1}
        encoder |= {"embed_width": 32, "hidden_width": 32, "width": 32}
        model = {"@architectures": "spacy_opinion.CRF.v1", "templates": [], "encoder": encoder}
        nlp = spacy.blank("en")
        nlp.add_pipe("opinion_crf", config={"model": model | {"start_from": start_from}})
        examples = as_examples(nlp, sample_docs[:40])
        optimizer = nlp.initialize(lambda: examples)
        optimizer.learn_rate = 0.005
        for _ in range(40):
            nlp.update(examples, sgd=optimizer)
        return triplet_f(nlp, sample_docs[100:300])

    assert train("bundled") > train(None) + 0.2
