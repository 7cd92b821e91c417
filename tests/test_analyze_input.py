import csv
import gzip
import io
import random
from datetime import date, timedelta
from functools import partial

import polars as pl
import pytest
import xlsxwriter
from analysis_helpers import BAD, CLEAN, FOUND, GOOD, command, found, read_output, save

from spacy_opinion import OpinionError, analyze
from spacy_opinion.analysis.values import parse_dates, parse_ratings

TABLE = pl.read_csv(CLEAN.encode(), infer_schema=False)


def as_bytes(write):
    write(content := io.BytesIO())
    return content.getvalue()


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
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        ("a.jsonl", TABLE.write_ndjson().replace('"title":null,', "")),
        ("a.ndjson.gz", gzip.compress(TABLE.write_ndjson().encode(), mtime=0)),
        ("a[1].parquet", as_bytes(TABLE.write_parquet)),
        ("a.xlsx", as_bytes(TABLE.write_excel)),
        ("a.xlsx", as_bytes(partial(TABLE.write_excel, position="B3"))),
        ("a.txt", f'id\ttitle\ttext\n007\tExcellent\t{GOOD}\n008\t\t"{BAD}"'),
    ],
    ids=lambda value: value if value[:1] == "a" else "",
)
def test_files_as_people_save_them_give_one_result(nlp, tmp_path, name, content):
    result = analyze(save(tmp_path / name, content), model=nlp)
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
def test_rows_keep_their_numbers_and_are_all_counted(nlp, tmp_path, name, content):
    result = analyze(save(tmp_path / name, content), model=nlp)
    assert result.opinions.select("row", "aspect").rows() == [(1, "battery life"), (3, "strap")]
    assert result.rows == {"analysed": 2, "empty": 1, "duplicate": 0, "in another language": 0}


def test_any_cell_survives_reading(nlp, tmp_path):
    rng = random.Random(0)
    for separator in ",;\t|":
        notes = ["a" + "".join(rng.choices('a,;|"\t\n\r é', k=8)) for _ in range(100)]
        content = io.StringIO()
        rows = [("note", "text"), *((note, "It is great.") for note in notes)]
        csv.writer(content, delimiter=separator).writerows(rows)
        opinions = analyze(save(tmp_path / "a.csv", content.getvalue()), model=nlp).opinions
        assert opinions.select("row", "note").rows() == list(enumerate(notes, 1))


def test_polars_and_pandas_frames_match_the_file(nlp, tmp_path):
    pandas = pytest.importorskip("pandas")
    data = {"id": ["007", "008"], "title": ["Excellent", None], "text": [GOOD, BAD]}
    expected = analyze(save(tmp_path / "a.csv", CLEAN), model=nlp).opinions
    for frame in (pl.DataFrame(data), pandas.DataFrame(data, index=[9, 9])):
        assert analyze(frame, model=nlp).opinions.equals(expected)
    assert found(analyze(pandas.DataFrame(data)["text"], model=nlp)) == FOUND[1:]
    with pytest.raises(OpinionError, match="not valid text"):
        analyze(pandas.DataFrame({"text": ["Great \ud83d"]}, dtype=object), model=nlp)


def test_columns_are_recognised_or_named(nlp, tmp_path):
    path = save(tmp_path / "a.csv", CLEAN.replace("title,text", "SUMMARY,Review Text "))
    assert analyze(path, model=nlp).columns.analysed == ["SUMMARY", "Review Text"]
    assert analyze(path, title=False, model=nlp).opinions["SUMMARY"][0] == "Excellent"
    assert analyze(path, text="summary", model=nlp).columns.analysed == ["SUMMARY"]
    path = save(tmp_path / "a.csv", CLEAN.replace("title,text", "Kopf,Meinung"))
    assert "text 'Meinung', title 'Kopf', id 'id', date none" in command(
        path, "-o", path.parent, "--text", "meinung", "--title", "kopf"
    )


def test_clashing_names_keep_their_values(nlp, tmp_path):
    path = save(tmp_path / "a.csv", f",Score,input_score,tag,tag,*,text\n0,1,2,3,4,5,{GOOD}\n")
    row = analyze(path, model=nlp).opinions.row(0, named=True)
    names = "column_1", "input_input_Score", "input_score", "tag", "tag_2", "column_*"
    assert [row[name] for name in names] == list("012345") and row["score"] > 0


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode()),
        TABLE.write_ndjson(),
        as_bytes(TABLE.write_parquet),
        f"{GOOD}\n{BAD}\n",
    ],
    ids=["csv.gz", "jsonl", "parquet", "text"],
)
def test_standard_input_may_be_any_format(tmp_path, content):
    command("-", "-o", tmp_path, "--title", "none", stdin=content)
    assert [row[3] for row in read_output(tmp_path)] == ["aspect", "battery life", "strap"]


def test_nested_json_fields_are_columns(nlp, tmp_path):
    nested = TABLE.select(user=pl.struct("id"), review=pl.struct("title", "text"))
    result = analyze(save(tmp_path / "a.jsonl", nested.write_ndjson()), model=nlp)
    assert result.opinions["column", "user.id"].row(-1) == ("review.text", "008")


def test_another_encoding_can_be_named(nlp, tmp_path):
    path = save(tmp_path / "a.txt", CLEAN.encode("utf-16"))
    assert found(analyze(path, encoding="utf-16", model=nlp)) == FOUND


def test_the_sheet_with_reviews_is_found_or_named(nlp, tmp_path):
    def workbook(**sheets):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            for name, table in sheets.items():
                table.write_excel(book, name)
        return tmp_path / "a.xlsx"

    assert found(analyze(workbook(About=TABLE[["id"]], Data=TABLE), model=nlp)) == FOUND
    path = workbook(May=TABLE.tail(1), June=TABLE)
    assert found(analyze(path, sheet="june", model=nlp)) == FOUND
    with pytest.raises(OpinionError, match=r"'May', 'June'.*--sheet"):
        analyze(path)


def test_a_folder_is_one_table(nlp, tmp_path):
    save(tmp_path / "in" / "1.csv", f"id,title,text\n007,Excellent,{GOOD}\n")
    save(tmp_path / "in" / "_SUCCESS", "")
    later = pl.DataFrame({"Body": [BAD], "ID": [8], "Title": [None], "tags": [["a", "b"]]})
    later.write_parquet(tmp_path / "in" / "2.parquet")
    result = analyze(tmp_path / "in", model=nlp)
    assert found(result) == FOUND
    assert result.opinions["id", "source_file", "tags"].rows()[1:] == [
        ("007", "1.csv", None),
        ("8", "2.parquet", '["a", "b"]'),
    ]
    with pytest.raises(OpinionError, match="must not hold the input"):
        analyze(tmp_path / "in", tmp_path / "in")
    save(tmp_path / "in" / "README.txt", "Exported in May.")
    with pytest.raises(OpinionError, match=r"README\.txt has a title column"):
        analyze(tmp_path / "in")


def test_every_row_is_accounted_for(nlp, tmp_path):
    rows = [
        ("1", "A", GOOD),
        ("2", "A", GOOD + " "),  # posted twice
        ("3", "B", GOOD),
        ("4", "A", "Great!"),
        ("5", "A", "Great!"),  # by someone else
        ("5", "A", "Great!"),
        ("6", "A", " <br> "),
        ("7", "A", "Sehr gute Kamera, aber der Akku ist leider schlecht."),
        ("8", "A", "Canon Powershot A620"),
    ]
    frame = pl.DataFrame(rows, ["Review ID", "product", "text"], orient="row")
    result = analyze(frame, tmp_path, model=nlp)
    assert result.rows == {"analysed": 5, "empty": 1, "duplicate": 2, "in another language": 1}
    assert result.opinions["row"].to_list() == [1, 3, 4, 5]
    assert read_output(tmp_path, name="skipped.csv")[1:] == [
        ["2", "2", "duplicate", ""],
        ["6", "5", "duplicate", ""],
        ["7", "6", "empty", ""],
        ["8", "7", "in another language", "de"],
    ]


def test_the_likelier_name_wins_and_unreadable_values_are_counted(nlp, tmp_path):
    header = "id,review_id,asin,Product Name,user_id,reviewTime,unixReviewTime,overall,reviewText"
    path = save(tmp_path / "a.csv", f"{header}\n1,R1,B01,Halo,7,3 weeks ago,1,n/a,{GOOD}\n")
    result = analyze(path, by="user id", model=nlp)
    chosen = "reviewText", None, "review_id", "reviewTime", "overall", "Product Name", "user_id"
    assert tuple(vars(result.columns).values()) == chosen
    assert "date cannot be read: 1, such as '3 weeks ago'" in result.notes[0]
    assert "rating cannot be read: 1, such as 'n/a'" in result.notes[1]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y-%m-%dT23:30:00.5-05:00", "%Y/%m/%d 08:00", "%Y%m%d", "%Y年%m月%d日"),
        *("%d/%m/%Y", "%m/%d/%y 1:05 PM", "%d.%m.%Y", "%m %d, %Y", "%d-%b-%y", "%A, %d %B %Y"),
        *("Reviewed in Canada on %B %d, %Y", "%a %b %d 10:00:00 +0000 %Y"),
        lambda day: str((day - date(1899, 12, 30)).days + 0.5),
        lambda day: str((day - date(1970, 1, 1)).days * 86_400),
        lambda day: str((day - date(1970, 1, 1)).days * 86_400_000),
    ],
)
def test_dates_are_read_however_they_are_spelled(spelling):
    days = [date(2008, 1, 1) + timedelta(n) for n in random.Random(0).sample(range(6000), 100)]
    cells = [spelling(day) if callable(spelling) else day.strftime(spelling) for day in days]
    assert parse_dates(pl.Series([*cells, "soon", None]), None).to_list() == [*days, None, None]


def test_an_unclear_date_is_read_as_told():
    cells = pl.Series(["01/02/2024", "2024-01-02"])
    assert [day.month for day in parse_dates(cells, day_first=True)] == [2, 1]
    assert [day.month for day in parse_dates(cells, day_first=False)] == [1, 1]


def test_ratings_are_read_however_they_are_spelled():
    cells = pl.Series(["4", "4,5", "4.0 out of 5 stars", "Rated 3/5", "★★☆☆☆", "５", "#DIV/0!"])
    assert parse_ratings(cells).to_list() == [4, 4.5, 4, 3, 2, 5, None]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("id,text\n", {}, "no rows"),
        ("text\nCafé\n".encode("cp1252"), {}, "not UTF-8.*--encoding"),
        ("id;words\n1;a\n", {}, "columns are 'id', 'words'.*--text"),
        ("review,comment\na,b\n", {}, "text: 'review', 'comment'.*--text"),
        ("words,feedback\na,1\n", {}, "'feedback' holds no words.*--text.*'words'"),
        ("text,text\na,b\n", {}, "text: 'text', 'text_2'"),
        ("title,summary,text\na,b,c\n", {}, "title: 'title', 'summary'.*--title none"),
        (CLEAN, {"text": "body"}, "no column 'body' for --text among 'id', 'title', 'text'"),
        (CLEAN + "9,a,b, c\n", {}, "line 4: the header has 3 cells and this row has 4"),
        (CLEAN + "9,a,b\nc\n", {}, "line 5: the header has 3 cells and this row has 1"),
        (CLEAN + '9,a,"b\n10,c,d\n', {}, "line 4: this row is not valid CSV"),
        ("text,date\na,01/02/2024\n", {}, "'01/02/2024' may have its day or its month first"),
        ("text,date\na,13/02/2024\nb,02/13/2024\n", {}, "day first, and '02/13/2024' its month"),
        ("text,stars,rating\na,1,2\n", {}, "rating: 'stars', 'rating'"),
        ("text\n这个相机的电池很好，屏幕也很清楚。\n", {}, "seem to be in 'zh'.*--lang"),
        pytest.param("text\na\n" + "a" * 1_000_001, {}, "Row 2 has 1,000,001 char", id="long"),
        (CLEAN, {"encoding": "nonsense"}, "unknown encoding"),
        (CLEAN, {"format": "xml"}, "one of csv, parquet, jsonl"),
        (CLEAN, {"categories": "missing.txt"}, "missing.txt"),
        (CLEAN, {"lang": "de"}, "language is 'de'"),
        (CLEAN, {"model": "blank:en"}, "no component that finds opinions"),
        (CLEAN, {"model": "no/such/model"}, "Cannot load the pipeline no/such/model"),
    ],
)
def test_bad_input_names_the_cause(tmp_path, content, options, message):
    with pytest.raises(OpinionError, match=message):
        analyze(save(tmp_path / "a.csv", content), tmp_path / "out", **options)
    assert not list(tmp_path.glob("out/[!.]*"))
    assert not (tmp_path / "out").exists() or "seem to be in" in message  # its parts are kept


def test_other_sources_are_refused(tmp_path):
    for source, message in [
        (save(tmp_path / "a.pdf", "%PDF"), "is not CSV, TSV"),
        (save(tmp_path / "a.xlsx", b"PK\x03\x04"), "Cannot read"),
        (save(tmp_path / "a.parquet", "PAR1"), "Cannot read"),
        (save(tmp_path / "a.csv.gz", gzip.compress(CLEAN.encode())[:-9]), "Cannot read"),
        (save(tmp_path / "a.json", '[{"text": "a"}]'), "line 1: JSON Lines has one"),
        (save(tmp_path / "a.jsonl", '{"text": "a"}\n{"text"'), "line 2: not valid JSON"),
        (tmp_path / "missing.csv", "does not exist"),
        ([GOOD], "not list"),
    ]:
        with pytest.raises(OpinionError, match=message):
            analyze(source)
