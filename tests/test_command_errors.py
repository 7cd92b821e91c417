"""A newcomer's slips get a message that names the cause, and no traceback."""

import sys

import pytest
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app


@pytest.fixture
def fail(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        error = CliRunner().invoke(app, command.split()).exception
        assert isinstance(error, OpinionError)
        return str(error)

    return run


@pytest.mark.parametrize(
    "command",
    [
        "vectors -o vectors.npz",
        "word-table en -o weights",
        "prepare-chinese",
        "crossval labels.txt",
        "thesaurus . --lexicon . -o synonyms.txt",
    ],
)
def test_a_missing_extra_is_named(command, fail, monkeypatch):
    for module in "vectors", "word_table", "experiment", "usage":  # they import the extra
        monkeypatch.setitem(sys.modules, f"spacy_opinion.training.{module}", None)
    assert 'pip install "spacy-opinion[train]"' in fail(command)


def test_score_names_a_wrong_language_and_the_wrong_kind_of_labels(fail, tmp_path):
    (tmp_path / "news.txt").write_text("# Bridge\nY NEG [Ruiz|H] hates [the toll|T].\n")
    assert "--lang english" in fail("score opinion_crf news.txt --lang english")
    assert "not whole sentences" in fail("score opinion_crf news.txt")


def test_the_sample_is_only_in_the_projects_folder(fail):
    assert "project's folder" in fail("prepare --sample")
