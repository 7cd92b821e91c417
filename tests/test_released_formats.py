"""What a release stored still opens. Never rebuild a fixture: add one for each new version."""

import json
import shutil

import polars as pl
import pytest
import spacy
from conftest import ROOT
from spacy.tokens import DocBin

from spacy_opinion import analyze, get_opinions


@pytest.mark.parametrize("version", [1])
def test_a_saved_pipeline_and_docbin_give_the_opinions_they_gave(version, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "fixtures" / f"format-{version}.zip", tmp_path)
    nlp = spacy.load(tmp_path / "pipeline")
    [stored] = DocBin().from_disk(tmp_path / "docs.spacy").get_docs(nlp.vocab)
    fresh = nlp(stored.text)
    for key, expected in json.loads((tmp_path / "expected.json").read_text()).items():
        assert [opinion.to_dict() for opinion in get_opinions(stored, key)] == expected != []
        # Processors round differently.
        close = [{**r, "confidence": pytest.approx(r["confidence"], abs=0.01)} for r in expected]
        assert [opinion.to_dict() for opinion in get_opinions(fresh, key)] == close


@pytest.fixture(scope="module", params=[1])
def stored(request, tmp_path_factory):
    """Four sentence components trained on seven model-written sentences, and files beside them."""
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(ROOT / "tests" / "fixtures" / f"sentences-{request.param}.zip", folder)
    return folder


def test_saved_sentence_components_docbin_and_topics_give_the_records_they_gave(stored):
    expected = json.loads((stored / "expected.json").read_text())
    nlp = spacy.load(stored / "pipeline")
    [doc] = DocBin().from_disk(stored / "docs.spacy").get_docs(nlp.vocab)
    for each in (doc, nlp(doc.text)):
        assert [sentence.to_dict() for sentence in each._.opinion_sentences] == expected != []
    from_file = spacy.blank("en")
    from_file.add_pipe("opinion_relevance", config={"topics": str(stored / "topics.txt")})
    topics = [list(sentence.topics) for sentence in from_file(doc.text)._.opinion_sentences]
    assert topics == [record["topics"] for record in expected]


def test_a_saved_category_file_gives_the_categories_it_gave(stored):
    texts = ["The battery is great.", "The strap is terrible.", "Too expensive."]
    result = analyze(pl.DataFrame({"text": texts}), categories=stored / "categories.txt")
    assert result.opinions["category"].to_list() == ["Power", "Carrying", "Outlay"]
