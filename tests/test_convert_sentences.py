import hashlib
import json

import pytest
import spacy
from conftest import ROOT
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.records.source import judged_topic

NLP = spacy.blank("en")
FACT = {"relevant": False, "opinionated": False, "polarity": None, "holders": [], "targets": []}
VIEW = {
    "relevant": True,
    "opinionated": True,
    "polarity": "negative",
    "holders": [[1, 3]],
    "targets": [[10, 18]],
}
INLINE = "# The plan\nN - It rained.\nY NEG [Li|H] hates [the plan|T].\n"
EXPECTED = [
    ("It rained.", False, None, [], [], None, ()),
    ("Li hates the plan.", True, "negative", ["Li"], ["the plan"], "named", ("The plan",)),
]
WEIBO = """<?xml version='1.0' encoding='utf-16' ?><Result><weibo id="1">
<sentence id="1" opinionated="N">我去了 海边。</sentence>
<sentence id="2" opinionated="Y" polarity="NEG" target_word_1="饭菜" target_begin_1="7"
 target_end_1="8" target_word_2="海边" target_begin_2="4" target_end_2="5">饭菜太贵</sentence>
</weibo></Result>"""


def news(*passes):
    sentences = [
        {"text": "It rained.", "labels": [FACT]},
        {"text": " Li hates the plan. ", "labels": passes},
    ]
    return json.dumps({"topic": "The plan", "split": "test", "sentences": sentences})


def opener(where="4:8"):
    opinion = {"Source": [["I"], ["0:1"]], "Polar_expression": [[], []], "Polarity": "Positive"}
    opinion["Target"] = [["beds"], [where]]
    return json.dumps(
        [{"text": "I ♥ beds", "opinions": [opinion] * 2}, {"text": "Hi", "opinions": []}]
    )


def rows(*docs):
    return [
        (
            s.span.text,
            s.opinionated,
            s.polarity,
            [h.text for h in s.holders],
            [t.text for t in s.targets],
            s.holder_source,
            s.topics,
        )
        for doc in docs
        for s in doc._.opinion_sentences
    ]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output


@pytest.fixture
def convert(tmp_path):
    def convert(content, *options, name="labels.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        report = run("convert", tmp_path / name, "-o", tmp_path / "out.spacy", *options)
        return list(read_docs(tmp_path / "out.spacy", NLP)), report

    return convert


@pytest.mark.parametrize(
    "content",
    [
        INLINE,
        "\ufeff\r\n#The plan \r\n\r\nn\t-\tIt rained.\r\n y  neg [Li|h] hates[ the plan|t].",
        news(VIEW),
        news(FACT, VIEW, VIEW),
    ],
)
def test_both_forms_of_news_give_the_same_doc(convert, content):
    [doc], _ = convert(content)
    assert (rows(doc), judged_topic(doc)) == (EXPECTED, "The plan")


def test_holders_elsewhere_and_several_documents(convert):
    docs, _ = convert("# a\nY POS/A Good.\n# b\nY NEU/E Maybe.")
    assert [row[-2:] for row in rows(*docs)] == [("author", ("a",)), ("earlier", ("b",))]


def test_overlapping_and_misaligned_spans_are_counted(convert):
    [doc], report = convert(news({**VIEW, "targets": [[1, 9], [11, 18]]}))
    assert rows(doc) == EXPECTED
    assert "1 misaligned" in report and "1 holders and targets left out" in report


def test_a_holder_inside_another_word_moves_to_the_whole_word(convert):
    labels = {**VIEW, "holders": [[1, 3]], "targets": []}
    [doc], report = convert(
        json.dumps({"topic": "a", "sentences": [{"text": "Then he wept.", "labels": [labels]}]})
    )
    assert rows(doc)[0][3] == ["he"] and "1 spans moved" in report


def test_nlpcc_offsets_count_from_the_post(convert):
    [doc], report = convert(WEIBO, "--lang", "zh", name="topic.xml", encoding="utf-16")
    assert [row[:5] for row in rows(doc)] == [
        ("我去了 海边。", False, None, [], []),
        ("饭菜太贵", True, "negative", [], ["饭菜"]),
    ]
    assert "1 targets left out" in report


@pytest.mark.parametrize(
    "content",
    [
        'Sentence,Label,Solved conflict\n"Bad, very bad.\n",SUBJ,False\nIt rained.,OBJ,True\n',
        "My table\n\nid\tsentence\tlabel\n1\tBad, very bad.\tsubj\n\t\t\n2\tIt rained.\tobj",
    ],
)
def test_newssd(convert, content):
    docs, _ = convert(content)
    assert [row[:2] for row in rows(*docs)] == [("Bad, very bad.", True), ("It rained.", False)]


def test_opener(convert):
    assert [row[1:5] for row in rows(*convert(opener())[0])] == [
        (True, "positive", ["I"], ["beds"]),
        (False, None, [], []),
    ]


def test_polnear_gives_holders_only(convert, tmp_path):
    for folder in ("text", "attributions"):
        (tmp_path / folder).mkdir()
    (tmp_path / "text" / "a_b.txt").write_text("It rained.\n\nMr. Li said so. Then it stopped.")
    brat = "T1\tSource 12 18\tMr. Li\nT2\tCue 19 23\tsaid\nT3\tSource 24 32\tso. Then\n"
    [doc], report = convert(brat, name="attributions/a_b_ef2d.ann")
    assert [(row[1], row[3]) for row in rows(doc)] == [(None, []), (None, ["Mr. Li"]), (None, [])]
    assert "1 sources left out" in report
    with pytest.raises(OpinionError, match="line 1: the text does not have"):
        convert(brat.replace("12 18", "13 19"), name="attributions/a_b_ef2d.ann")
    with pytest.raises(OpinionError, match="is missing"):
        convert(brat, name="attributions/other_ef2d.ann")


@pytest.mark.parametrize(
    "content, form, message",
    [
        (INLINE + "Y GOOD Fine.", "news-inline", "line 4: a sentence must start"),
        (INLINE + "Y POS [It|X] is.", "news-inline", "line 4: 'X' is an unknown mark"),
        (INLINE + "Y - [Li|H] came.", "news-inline", "line 4: .* not opinionated"),
        (INLINE + "Y POS", "news-inline", "line 4: the text is empty"),
        (INLINE + "# Empty", "news-inline", "line 4: the document has no sentences"),
        ("Y - No topic.", "news-inline", "line 1: a document must start"),
        ("\n" + news({**VIEW, "holders": [[1, 99]]}), "news", "line 2: 1 to 99 is no span"),
        (news({**VIEW, "holders": [[1]]}), "news", "line 1: a field holds the wrong kind"),
        (news({**VIEW, "opinionated": "no"}), "news", "line 1: .* true or false"),
        (news(), "news", "line 1: .* has no labels"),
        ('Sentence,Label\n"a\nb",OBJ\nc,maybe', "newssd", "line 4: the label is 'maybe'"),
        ("text,class\na,OBJ", "newssd", "no header"),
        (opener("3:8"), "opener", "sentence 1: 'beds' is not at 3:8"),
        ("<Result>\n<weibo></Result>", "nlpcc", "not valid XML.*line 2"),
        (WEIBO.replace("16", "8").replace('"7"', '"6"'), "nlpcc", "post 1: the target '饭菜'"),
        ("<html/>", "nlpcc", "no <weibo>"),
    ],
)
def test_a_bad_record_names_its_place(convert, tmp_path, content, form, message):
    with pytest.raises(OpinionError, match=f"labels.txt.*{message}"):
        convert(content, "--format", form)
    assert not (tmp_path / "out.spacy").exists()


def test_prepare_news_joins_labels_to_text_in_both_scripts(tmp_path):
    texts = {"en": ["It rained.", "Li hates the plan."], "zh": ["下雨了。", "专家说“计划”不好。"]}
    marks = {"en": "Y NEG 0-2:H 9-17:T", "zh": "Y NEG 0-2:H 4-6:T"}
    documents = [
        {
            "Descriptor": {"text": "The plan"},
            "Doc": {"doc_id": lang, "content": [{"sent_text": text} for text in texts[lang]]},
        }
        for lang in texts
    ]
    for folder in ("ecob", "labels"):
        (tmp_path / folder).mkdir()
    data = json.dumps(documents).encode()
    (tmp_path / "ecob" / "a.json").write_bytes(data)
    (tmp_path / "sources.tsv").write_text("source\necob\n")
    (tmp_path / "files.tsv").write_text(
        f"path\tupstream\tsha256\tparts\necob/a.json\t\t{hashlib.sha256(data).hexdigest()}\n"
    )
    for lang in texts:
        row = {
            "file": "ecob/a.json",
            "id": lang,
            "split": "test",
            "sentences": [["N -"], [marks[lang]]],
        }
        (tmp_path / "labels" / f"news_{lang}.jsonl").write_text(json.dumps(row))
    run("prepare-news", "news", "-o", tmp_path, "--assets", tmp_path, "--mirror", tmp_path)
    assert rows(*read_docs(tmp_path / "en" / "test.spacy", NLP)) == EXPECTED
    traditional = rows(*read_docs(tmp_path / "zh" / "test_hant.spacy", NLP))[1]
    assert traditional[:5] == ("專家說「計劃」不好。", True, "negative", ["專家"], ["計劃"])


@pytest.mark.parametrize("lang, sentences", [("en", 1366), ("zh", 1805)])
def test_the_news_labels_hold_no_text(lang, sentences):
    lines = (ROOT / "assets" / "labels" / f"news_{lang}.jsonl").read_text("ascii").splitlines()
    labelled = [passes for line in lines for passes in json.loads(line)["sentences"]]
    assert len(labelled) == sentences
    assert {character for passes in labelled for character in "".join(passes)} <= set(
        "YNPOSEGUAHT/0123456789-: "
    )
