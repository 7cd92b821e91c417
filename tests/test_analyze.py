import json
import subprocess
import sys

import polars as pl
import pytest
import spacy
from analysis_helpers import BAD, CLEAN, FOUND, GOOD, command, found, read_output, save

from spacy_opinion import OpinionError, analyze
from spacy_opinion.records import store
from spacy_opinion.records.annotation import Annotation, Aspect, Link, Verdict


@pytest.fixture
def echo(monkeypatch):
    """A pipeline that reads "aspect/opinion" literally, so that tests can choose the words."""

    def annotate(self, docs):
        for doc in docs:
            cut, end = doc.text.index("/"), len(doc.text)
            rows = [Aspect(0, cut - 1, "FEATURE")], [Verdict(cut + 2, end, "positive")]
            store.write(doc, Annotation(*rows, [Link(0, 0)]))

    nlp = spacy.blank("en")
    monkeypatch.setattr(type(nlp.add_pipe("opinion_crf")), "annotate", annotate)
    return nlp


def test_sample_runs_and_its_counts_match_the_file(tmp_path):
    shown = command("--sample", "--output", tmp_path)
    assert "text 'text', title 'title', id none, date 'date', rating 'rating'" in shown
    assert "analysed, 0 empty, 0 duplicate" in shown and "battery" in shown
    priorities = pl.read_csv(tmp_path / "categories.csv")
    assert f"Fix first: {priorities.filter(priority=1)['category'].item()}, then" in shown
    assert f"Opinions: {len(read_output(tmp_path)) - 1:,}." in shown
    assert (tmp_path / "opinions.csv").read_bytes().startswith(b"\xef\xbb\xbfrow,")
    written = "categories.csv", "categories.txt", "opinions.csv", "report.html", "skipped.csv"
    assert tuple(sorted(path.name for path in tmp_path.iterdir())) == written


def test_every_field_of_an_opinion_is_there(nlp):
    text = "The strap is not very comfortable."
    (opinion,) = nlp(text)._.opinions
    assert analyze(pl.DataFrame({"text": [text]}), model=nlp).opinions.row(0, named=True) == {
        "row": 1,
        "column": "text",
        "category": "strap",
        "aspect": "strap",
        "opinion": "comfortable",
        "polarity": "negative",
        "score": pytest.approx(opinion.score, abs=1e-3),
        "confidence": pytest.approx(opinion.confidence, abs=1e-3),
        "aspect_type": "COMPONENT",
        "prior_polarity": "positive",
        "explicit": True,
        "negations": "not",
        "intensifiers": "very",
        "intensifier_effects": opinion.intensifiers[0].label_,
        "aspect_start": 4,
        "aspect_end": 9,
        "opinion_start": 22,
        "opinion_end": 33,
        "sentence": text,
        "sentence_start": 0,
        "inferred": False,
        "rival": False,
    }


def test_offsets_point_into_the_cell_with_its_html(nlp, tmp_path):
    cell = " <p>Tom &amp; I agree.\r\nThe <b>battery</b> life is great.<br>The strap is bad.</p>"
    rows = analyze(save(tmp_path / "a.csv", f'text\n"{cell}"\n'), model=nlp).opinions.rows(
        named=True
    )
    assert [row["aspect"] for row in rows] == ["battery life", "strap"]
    assert [cell[row["opinion_start"] : row["opinion_end"]] for row in rows] == ["great", "bad"]
    assert cell[rows[0]["aspect_start"] : rows[0]["aspect_end"]] == "battery</b> life"
    sentences = ["The <b>battery</b> life is great.", "The strap is bad."]
    assert [row["sentence"] for row in rows] == sentences
    assert [row["sentence_start"] for row in rows] == list(map(cell.index, sentences))


def test_reviews_without_opinions_give_a_header(tmp_path):
    assert "Opinions: 0." in command(save(tmp_path / "a.csv", "id,text\n1,\n"), "-o", tmp_path)
    assert len(read_output(tmp_path)) == 1


def test_no_cell_runs_as_a_formula(echo, tmp_path):
    formulas = ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"]
    harmless = ["-5", "-0.5", "-1,5", "-1e-3", "+3%", "a=b", "x-ray"]
    cells = [*formulas, *harmless, "a;=1+1", "a\n=1+1"]
    frame = pl.DataFrame({"text": ["=A1 / -A2"] * len(cells), "=head": cells})
    assert analyze(frame, tmp_path, model=echo).opinions["=head"].to_list() == cells
    header, *rows = read_output(tmp_path)
    assert header[-1] == "'=head" and rows[0][3:5] == ["'=A1", "'-A2"]
    written = [row[-1] for row in rows]
    assert [cell.strip()[0] for cell in written[: len(formulas)]] == ["'"] * len(formulas)
    assert written[len(formulas) : -2] == harmless
    assert not any(cell.startswith("=") for row in read_output(tmp_path, ";") for cell in row)


def test_users_text_is_not_terminal_markup(echo, tmp_path):
    shown = command(
        save(tmp_path / "a.csv", "text\n[b]:x: / \x1b[2Jok\n"), "-o", tmp_path / "[red]"
    )
    assert "[red]" in shown
    assert "\\x1b[2jok" in shown and "\x1b[2j" not in shown


def test_model_may_be_a_saved_pipeline_with_its_own_key(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf", config={"key": "mine"})
    nlp.to_disk(tmp_path / "model")
    assert found(analyze(save(tmp_path / "a.csv", CLEAN), model=tmp_path / "model")) == FOUND


def test_the_input_is_never_overwritten(tmp_path):
    path = save(tmp_path / "opinions.csv", CLEAN)
    with pytest.raises(OpinionError, match="is an input file"):
        analyze(path, tmp_path / "new" / "..")
    with pytest.raises(OpinionError, match="must be a folder"):
        analyze(path, path)
    assert path.read_text() == CLEAN


def test_other_formats_hold_the_same_rows_with_their_types(nlp, tmp_path):
    frame = pl.DataFrame({"stars": [5, 2], "note": ["=1", None], "text": [GOOD, BAD]})
    opinions = analyze(frame, tmp_path, format="parquet", model=nlp).opinions
    assert opinions["stars", "note"].rows() == [(5, "=1"), (2, None)]
    assert pl.read_parquet(tmp_path / "opinions.parquet").equals(opinions)
    analyze(frame, tmp_path, format="jsonl", model=nlp)
    lines = (tmp_path / "opinions.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == opinions.to_dicts()


def test_an_edited_category_file_is_used_and_never_lost(nlp, tmp_path):
    frame, edited = pl.DataFrame({"text": [GOOD, BAD]}), "hardware: battery, strap\n"
    path = save(tmp_path / "categories.txt", edited)
    result = analyze(frame, tmp_path, categories=path, model=nlp)
    assert result.categories["category", "praised", "criticised"].rows() == [("hardware", 1, 1)]
    assert path.read_text() == edited
    for rows in frame, frame.head(1):
        analyze(rows, tmp_path, model=nlp)
    assert [kept.read_text() for kept in tmp_path.glob("categories.edited*")] == [edited]


def test_a_failure_while_writing_leaves_the_earlier_results(nlp, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise OSError("No space left on device")

    earlier = save(tmp_path / "opinions.csv", "earlier")
    monkeypatch.setattr("spacy_opinion.analysis.run.write_report", fail)
    with pytest.raises(OSError, match="No space"):
        analyze(pl.DataFrame({"text": [GOOD]}), tmp_path, model=nlp)
    assert earlier.read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"opinions.csv", ".unfinished-analysis"}


def test_other_commands_do_not_load_polars():
    code = "import sys, spacy_opinion.cli; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
