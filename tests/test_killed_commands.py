"""A command that is killed leaves nothing that looks complete.

A kill leaves the disk as it is at that instant. So these tests watch every instant: no visible
file is ever open for writing, and the folder is inspected before each renaming or removal.
"""

import os
import sys
from pathlib import Path

import pytest
import spacy
from conftest import ROOT
from test_selftag import LABELLED
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora import unlabelled
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.training import silver

LISTENERS = []
sys.addaudithook(lambda *event: LISTENERS and LISTENERS[0](*event))  # a hook cannot be removed


def is_visible(path, folder):
    return path.is_relative_to(folder) and not any(
        part.startswith(".") for part in path.relative_to(folder).parts
    )


def visible_files(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and is_visible(path, folder))
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


def watch(folder, command):
    """The files opened for writing in plain view, and the folder's states from first to last."""
    opened, states = [], []

    def listen(event, arguments):
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            path = Path(str(arguments[0])).absolute()
            opened.extend([path.name] * is_visible(path, folder))
        elif event in ("os.rename", "os.remove"):
            states.append(visible_files(folder))

    LISTENERS.append(listen)
    try:
        done = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    finally:
        LISTENERS.clear()
    assert done.exit_code == 0, done.output
    return opened, [*states, visible_files(folder)]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("labels.txt").write_text("\n\n".join(LABELLED))
    Path("few.txt").write_text(LABELLED[0])
    Path("reviews.txt").write_text("The tripod is great.\nThe hood is bad.")
    Path("assets").symlink_to(ROOT / "assets")
    return tmp_path / "out"


@pytest.mark.parametrize(
    "command",
    [
        "convert labels.txt -o out/labels.spacy",
        "selftag labels.txt reviews.txt --model hmm -o out/more.spacy",
        "adapt --labelled few.txt -o out",
        "bundle out -o out/bundled",
        "calibrate out assets/sample/pets.txt",
    ],
    ids=lambda command: command.split()[0],
)
def test_output_appears_all_at_once(command, out, nlp):
    if command.split()[1] == "out":
        nlp.to_disk(out)
    before = visible_files(out)
    opened, states = watch(out, command)
    assert not opened
    assert states[-1] != before
    assert all(state in (before, states[-1]) for state in states)


@pytest.mark.parametrize(
    "command, last",
    [
        ("prepare --sample -o out", "corpus.json"),
        ("crossval labels.txt --folds 4 --iterations 1 --jobs 1 --resume -o out", "methods.json"),
    ],
    ids=["prepare", "crossval"],
)
def test_a_second_run_never_mixes_its_files_with_the_first_runs(command, last, out):
    opened, (*_, first) = watch(out, command)
    assert not opened
    old = {(name, time) for name, time in first.items() if not name.startswith("folds/")}
    for state in watch(out, command)[1]:
        present = {(name, state[name]) for name, _ in old if name in state}
        assert present <= old or present.isdisjoint(old)
        assert last not in state or len(present) == len(old)
    assert len(present - old) == len(old) > 1


def test_unfinished_silver_data_is_refused_until_it_is_resumed(out, nlp, monkeypatch):
    nlp.to_disk("teacher")
    reviews = [f"Room {n} is nice." for n in range(3)]
    monkeypatch.setattr(unlabelled, "read_domains", lambda _: {"hotels": reviews})
    monkeypatch.setattr(silver, "WORDS_A_SHARD", 4)
    command, tag = "silver teacher --held-out few.txt --words 12 -o out", silver.tag_together
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(silver, "tag_together", lambda *a: 1 / 0 if any(out.glob("0*")) else tag(*a))
        watch(out, command)
    with pytest.raises(OpinionError, match=r"has not finished.*resume"):
        list(read_docs(out, nlp))
    assert set(watch(out, command)[0]) <= {"UNFINISHED"}
    assert sorted(doc.text for doc in read_docs(out, spacy.blank("en"))) == reviews
