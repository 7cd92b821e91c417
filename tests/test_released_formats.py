"""What a release stored still opens. Never rebuild a fixture: add one for each new version."""

import json
import shutil

import pytest
import spacy
from conftest import ROOT
from spacy.tokens import DocBin

from spacy_opinion import get_opinions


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
