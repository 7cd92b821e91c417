import csv
import io
import random
import subprocess
import sys

import polars as pl
import pytest
import spacy
from typer.testing import CliRunner

from spacy_opinion import OpinionError, analyze
from spacy_opinion.cli import app
from spacy_opinion.records import store
from spacy_opinion.records.annotation import Annotation, Aspect, Link, Verdict

GOOD, BAD = "The battery life is really great.", "On Monday, the strap was not comfortable."
CLEAN = f'id,title,text\n007,Excellent,{GOOD}\n008,,"{BAD}"\n'
FOUND = [
    (1, "title", None, "Excellent", "positive"),
    (1, "text", "battery life", "great", "positive"),
    (2, "text", "strap", "comfortable", "negative"),
]


@pytest.fixture
def save(tmp_path):
    def save(content, name="reviews.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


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


def found(result):
    return result.opinions.select("row", "column", "aspect", "opinion", "polarity").rows()


def read_output(folder, separator=","):
    with (folder / "opinions.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def command(*arguments):
    return CliRunner().invoke(app, ["analyze", *map(str, arguments)], catch_exceptions=False).output


def test_sample_runs_and_its_counts_match_the_file(tmp_path):
    shown = command("--sample", "--output", tmp_path)
    assert "Text column: 'text'. Title column: 'title'." in shown
    assert "40 analysed, 0 empty" in shown and "(no aspect)" in shown and "battery life" in shown
    assert f"Opinions: {len(read_output(tmp_path)) - 1}." in shown
    assert (tmp_path / "opinions.csv").read_bytes().startswith(b"\xef\xbb\xbfrow,")


def test_every_field_of_an_opinion_is_there(nlp):
    text = "The strap is not very comfortable."
    (opinion,) = nlp(text)._.opinions
    assert analyze(pl.DataFrame({"text": [text]}), model=nlp).opinions.row(0, named=True) == {
        "row": 1,
        "column": "text",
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
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", CLEAN.replace("\n", ",\n")),
        ("a.csv", CLEAN.replace("text\n", "text,\n")),
        ("a.csv", "Reviews,,\nComment,by the shop\n\n" + CLEAN),
        ("a.csv", f'id, title, text\n007, Excellent, {GOOD}\n008, , "{BAD}"\n'),
        ("a.csv", f"sep=;\nid;title;text\n007;Excellent;{GOOD}\n008;;{BAD}"),
        ("a.tsv", f"id\ttitle\ttext\n007\tExcellent\t{GOOD}\n008\t\t{BAD}"),
        ("a.txt", f'id\ttitle\ttext\n007\tExcellent\t{GOOD}\n008\t\t"{BAD}"'),
    ],
)
def test_files_as_people_save_them_give_one_result(nlp, save, name, content):
    result = analyze(save(content, name), model=nlp)
    assert found(result) == FOUND
    assert result.opinions.columns[-1] == "id"
    assert result.opinions["id"].to_list() == ["007", "007", "008"]
    assert result.opinions["aspect_start"].to_list() == [None, 4, 15]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{GOOD}\r\n\r\n{BAD}\r\n"),
        ("a.csv", f"Review\n{GOOD}\n\n{BAD}\n"),
        ("a.tsv", f'id\ttext\n"1\t{GOOD}\n2\t<br> \n"3" or so\t{BAD}\n'),
    ],
)
def test_rows_keep_their_numbers_and_are_all_counted(nlp, save, name, content):
    result = analyze(save(content, name), model=nlp)
    assert result.opinions.select("row", "aspect").rows() == [(1, "battery life"), (3, "strap")]
    assert result.rows == {"analysed": 2, "empty": 1}


def test_any_cell_survives_reading(nlp, save):
    rng = random.Random(0)
    for separator in ",;\t|":
        notes = ["a" + "".join(rng.choices('a,;|"\t\n\r é', k=8)) for _ in range(600)]
        content = io.StringIO()
        rows = [("note", "text"), *((note, "It is great.") for note in notes)]
        csv.writer(content, delimiter=separator).writerows(rows)
        opinions = analyze(save(content.getvalue()), model=nlp).opinions
        assert opinions.select("row", "note").rows() == list(enumerate(notes, 1))


def test_polars_and_pandas_frames_match_the_file(nlp, save):
    pandas = pytest.importorskip("pandas")
    data = {"id": ["007", "008"], "title": ["Excellent", None], "text": [GOOD, BAD]}
    expected = analyze(save(CLEAN), model=nlp).opinions
    for frame in (pl.DataFrame(data), pandas.DataFrame(data, index=[9, 9])):
        assert analyze(frame, model=nlp).opinions.equals(expected)
    with pytest.raises(OpinionError, match="not valid text"):
        analyze(pandas.DataFrame({"text": ["Great \ud83d"]}, dtype=object), model=nlp)


def test_columns_are_recognised_or_named(nlp, save):
    path = save(CLEAN.replace("title,text", "SUMMARY,Review Text "))
    assert analyze(path, model=nlp).columns.analysed == ["SUMMARY", "Review Text"]
    assert analyze(path, title=False, model=nlp).opinions["SUMMARY"][0] == "Excellent"
    assert analyze(path, text="summary", model=nlp).columns.analysed == ["SUMMARY"]
    path = save(CLEAN.replace("title,text", "Kopf,Meinung"))
    assert "'Meinung'. Title column: 'Kopf'" in command(
        path, "-o", path.parent, "--text", "meinung", "--title", "kopf"
    )


def test_clashing_names_keep_their_values(nlp, save):
    path = save(f",Score,input_score,tag,tag,text\n0,1,2,3,4,{GOOD}\n")
    row = analyze(path, model=nlp).opinions.row(0, named=True)
    names = "column_1", "input_input_Score", "input_score", "tag", "tag_2"
    assert [row[name] for name in names] == list("01234") and row["score"] > 0


def test_offsets_point_into_the_cell_with_its_html(nlp, save):
    cell = " <p>Tom &amp; I agree.\r\nThe <b>battery</b> life is great.<br>The strap is bad.</p>"
    rows = analyze(save(f'text\n"{cell}"\n'), model=nlp).opinions.rows(named=True)
    assert [row["aspect"] for row in rows] == ["battery life", "strap"]
    assert [cell[row["opinion_start"] : row["opinion_end"]] for row in rows] == ["great", "bad"]
    assert cell[rows[0]["aspect_start"] : rows[0]["aspect_end"]] == "battery</b> life"


def test_summary_joins_letter_cases_and_plurals(echo):
    aspects = ["Battery", "batteries", "battery", "lens", "lens", "Lenses", "len", "glass", "glas"]
    result = analyze(pl.DataFrame({"text": [f"{name} / Fine" for name in aspects]}), model=echo)
    assert result.aspects.select("aspect", "positive", "praise").rows() == [
        ("lens", 4, ["fine"]),
        ("battery", 3, ["fine"]),
        ("glas", 1, ["fine"]),
        ("glass", 1, ["fine"]),
    ]


def test_reviews_without_opinions_give_a_header(save, tmp_path):
    assert "Opinions: 0." in command(save("id,text\n1,\n"), "-o", tmp_path)
    assert len(read_output(tmp_path)) == 1


def test_no_cell_runs_as_a_formula(echo, tmp_path):
    formulas = ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"]
    harmless = ["-5", "-0.5", "-1,5", "-1e-3", "+3%", "a=b", "x-ray"]
    cells = [*formulas, *harmless, "a;=1+1", "a\n=1+1"]
    frame = pl.DataFrame({"text": ["=A1 / -A2"] * len(cells), "=head": cells})
    assert analyze(frame, tmp_path, model=echo).opinions["=head"].to_list() == cells
    header, *rows = read_output(tmp_path)
    assert header[-1] == "'=head" and rows[0][2:4] == ["'=A1", "'-A2"]
    written = [row[-1] for row in rows]
    assert [cell.strip()[0] for cell in written[: len(formulas)]] == ["'"] * len(formulas)
    assert written[len(formulas) : -2] == harmless
    assert not any(cell.startswith("=") for row in read_output(tmp_path, ";") for cell in row)


def test_users_text_is_not_terminal_markup(echo, save, tmp_path):
    shown = command(save("text\n[b]:x: / \x1b[2Jok\n"), "-o", tmp_path / "[red]")
    assert "[red]" in shown
    assert "[b]:x:" in shown and "\\x1b[2jok" in shown and "\x1b[2j" not in shown


def test_model_may_be_a_saved_pipeline_with_its_own_key(save, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf", config={"key": "mine"})
    nlp.to_disk(tmp_path / "model")
    assert found(analyze(save(CLEAN), model=tmp_path / "model")) == FOUND


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("id,text\n", {}, "no rows"),
        ("text\nCafé\n".encode("cp1252"), {}, "not UTF-8"),
        ("id;words\n1;a\n", {}, "columns are 'id', 'words'.*--text"),
        ("review,comment\na,b\n", {}, "text: 'review', 'comment'.*--text"),
        ("text,text\na,b\n", {}, "text: 'text', 'text_2'"),
        ("title,summary,text\na,b,c\n", {}, "title: 'title', 'summary'.*--no-title"),
        (CLEAN, {"text": "body"}, "no text column 'body' among 'id', 'title', 'text'"),
        (CLEAN + "9,a,b, c\n", {}, "line 4: the header has 3 cells and this row has 4"),
        (CLEAN + "9,a,b\nc\n", {}, "line 5: the header has 3 cells and this row has 1"),
        (CLEAN + '9,a,"b\n10,c,d\n', {}, "line 4: this row is not valid CSV"),
        (CLEAN, {"model": "blank:en"}, "no component that finds opinions"),
        (CLEAN, {"model": "no/such/model"}, "Cannot load the pipeline no/such/model"),
    ],
)
def test_bad_input_names_the_cause(save, tmp_path, content, options, message):
    with pytest.raises(OpinionError, match=message):
        analyze(save(content), tmp_path / "out", **options)
    assert not list(tmp_path.glob("out/*"))


def test_other_sources_are_refused(save, tmp_path):
    for source, message in [
        (save("", "a.xlsx"), "Save it as CSV"),
        (tmp_path / "missing.csv", "does not exist"),
        ([GOOD], "not list"),
    ]:
        with pytest.raises(OpinionError, match=message):
            analyze(source)


def test_a_failure_midway_leaves_the_earlier_output(nlp, save, tmp_path):
    earlier = save("earlier", "opinions.csv")
    path = save("text\n" + "Great.\n" * 600 + "a" * 1_000_001)
    with pytest.raises(OpinionError, match="Row 601, column 'text' has 1,000,001 characters"):
        analyze(path, tmp_path, model=nlp)
    assert earlier.read_text() == "earlier" and set(tmp_path.iterdir()) == {earlier, path}


def test_the_input_is_never_overwritten(save, tmp_path):
    path = save(CLEAN, "opinions.csv")
    with pytest.raises(OpinionError, match="is the input file"):
        analyze(path, tmp_path / "new" / "..")
    with pytest.raises(OpinionError, match="must be a folder"):
        analyze(path, path)
    assert path.read_text() == CLEAN


def test_other_commands_do_not_load_polars():
    code = "import sys, spacy_opinion.cli; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
