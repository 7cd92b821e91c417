import configparser
import pickle
import random
import re

import pytest
import spacy
import srsly
from conftest import ROOT
from spacy.cli.train import train
from spacy.tokens import Doc
from spacy.training import Example
from typer.testing import CliRunner

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.lang.patterns import parse_pattern
from spacy_opinion.models.topics import TopicMatcher
from spacy_opinion.training.relevance import score_drafts

NUCLEAR = "{核试,核爆,爆,试爆,核子爆炸}+{核子,核武}*{试验,实验,测试}"


def pipeline(topics, lang="en"):
    nlp = spacy.blank(lang)
    nlp.add_pipe("opinion_relevance", config={"topics": topics})
    return nlp


def topics_of(doc):
    return [sentence.topics for sentence in doc._.opinion_sentences]


@pytest.mark.parametrize(
    "text, matches",
    [
        ("可能为次临界温度的核子试爆,亦即用来模拟核爆的小规模爆炸", True),
        ("中共上次进行核子相关测试是在一九九九年", True),
        ("中共上次進行核子相關測試是在一九九九年", True),
        # The paper says that this one does not match, but it has 试爆 as the first one does.
        ("印度自从一九七四年首度进行核子试爆後,该国政客无不为这个核武政策感到头痛", True),
        ("这个核武政策令人头痛", False),
    ],
)
@pytest.mark.parametrize("pattern", [NUCLEAR, "｛核試，核爆、試爆｝＋（{核子,核武}＊{試驗,測試}）"])
def test_the_papers_example_in_both_scripts(pattern, text, matches):
    assert topics_of(pipeline({"N09": pattern}, "zh")(text)) == [("N09",) * matches]


@pytest.mark.parametrize(
    "pattern, text, matches",
    [
        ("{tax}", "TAXES rose", True),
        ("{tax}", "The taxonomy of syntax", False),
        ("{bought}", "Who buys it?", True),
        ("{leaf}*{leave}", "leaves", True),
        ("{child}", "the children’s ward", True),
        ("{smartphone}*{stablecoins}", "Smartphones and a stablecoin", True),
        ("{win}", "It won’t pass", False),
        ("{nuclear test}", "a nuclear-testing ban", True),
        ("{nuclear test}", "Not nuclear, tests show", False),
        ("{U.S.}*{café}", "An anti-U.S. cafe\u0301", True),
        ("{a}+{b}*{c}", "a", True),
        ("({a}+{b})*{c}", "a", False),
        ("{a}+{b}~{c}", "a c", True),
        ("{apple}~{pie}", "apple pies", False),
        ("{apple}\\{pie}", "apple tart", True),
        ("{apple}#{big apple}", "the Big Apple", False),
        ("{apple}#{big apple}", "Apple in the Big Apple", True),
        ("{apple}*{tax}#{big apple}", "tax in the Big Apple", False),
        ("{apple}*({tax}#{big apple})", "tax in the Big Apple", True),
    ],
)
def test_english_matches_whole_words_in_any_form(pattern, text, matches):
    assert TopicMatcher({"t": [pattern]}, "en")(text) == ("t",) * matches


@pytest.mark.parametrize(
    "text, matches",
    [("ａｉ芯片漲價", True), ("AI 芯 片 涨价", True), ("Taiwan的芯片", False), ("AI芯，片", False)],
)
def test_chinese_ignores_spaces_and_keeps_latin_words_whole(text, matches):
    assert TopicMatcher({"t": ["{AI}*{芯片}"]}, "zh")(text) == ("t",) * matches


def random_pattern(rng, joiner, depth=3):
    """A pattern, and a Python expression in which `has` looks for one word set."""

    def words():
        return [
            joiner.join(rng.choices("甲乙丙", k=rng.randint(1, 3)))
            for _ in range(rng.randint(1, 2))
        ]

    pattern = code = ""
    for n in range(rng.randint(1, 4)):
        if n:
            operator = rng.choice("+*~\\")
            pattern += operator
            code += {"+": " or ", "*": " and "}.get(operator, " and not ")
        if depth and rng.random() < 0.3:
            inner, inner_code = random_pattern(rng, joiner, depth - 1)
            pattern, code = f"{pattern}({inner})", f"{code}({inner_code})"
        else:
            wanted = words()
            pattern, code = f"{pattern} {{{','.join(wanted)}}} ", f"{code}has({wanted}, OMITTED)"
        if rng.random() < 0.2:
            omitted = words()
            pattern += f"#{{{','.join(omitted)}}}"
            code = code.replace("OMITTED", f"{omitted} + OMITTED")
    return pattern, code


@pytest.mark.parametrize("lang, joiner", [("en", " "), ("zh", "")])
def test_matching_agrees_with_brute_force(lang, joiner):
    rng, outcomes = random.Random(0), set()

    def has(wanted, omitted):
        places = [
            [
                {*range(at, at + len(word))}
                for word in words
                for at in range(len(text))
                if text.startswith(word, at)
            ]
            for words in (wanted, omitted)
        ]
        return any(not any(found & hidden for hidden in places[1]) for found in places[0])

    for _ in range(100):
        drawn = {
            name: [random_pattern(rng, joiner) for _ in range(rng.randint(1, 2))] for name in "ab"
        }
        match = TopicMatcher({name: [p for p, _ in drawn[name]] for name in drawn}, lang)
        for _ in range(5):
            text = joiner.join(rng.choices("甲乙丙丁", k=rng.randint(0, 8)))
            scope = {"has": has, "OMITTED": []}
            expected = tuple(n for n in drawn if any(eval(code, scope) for _, code in drawn[n]))
            assert match(text) == expected, (drawn, text)
            outcomes.add(expected)
    assert len(outcomes) == 4


def is_well_formed(pattern):
    reduced, before = re.sub(r"\{a+(,a+)*\}", "S", pattern), None
    while reduced != before:
        before = reduced
        reduced = re.sub(r"\([SE](#S)*([+*~][SE](#S)*)*\)", "E", reduced)
    return bool(re.fullmatch(r"[SE](#S)*([+*~][SE](#S)*)*", reduced))


def test_the_parser_accepts_the_grammar_and_places_every_error():
    rng, accepted = random.Random(0), 0
    for _ in range(5000):
        pattern = "".join(rng.choices(["{a}"] * 8 + [*"+*~#()(){},a"], k=rng.randint(0, 7)))
        try:
            parse_pattern(pattern)
        except OpinionError as error:
            assert not is_well_formed(pattern), pattern
            assert 1 <= int(re.search(r"character (\d+)", str(error))[1]) <= len(pattern) + 1
        else:
            assert is_well_formed(pattern), pattern
            accepted += 1
    assert accepted > 200


@pytest.mark.parametrize(
    "topics, message",
    [
        ({"t": "{a} * + {b}"}, "'t': expected {words} or (, at character 7: {a} * <HERE>+ {b}"),
        ({"t": "{a} * ({b}"}, "( is never closed, at character 7"),
        ({"t": "{a,,b}"}, "expected a word, at character 4"),
        ({"t": "{a} {b}"}, "expected +, *, ~ or #, at character 5"),
        ({"t": "(" * 51 + "{a}" + ")" * 51}, "only 50 deep, at character 51"),
        ({"t": "+".join(["{a}"] * 1001)}, "only 1,000 word sets"),
        ({"t": "{" + "a" * 101 + "}"}, "only 100 characters"),
        ({"t": []}, "needs a pattern"),
        ({" t": "{a}"}, "must be one line"),
        ({}, "has no topics"),
    ],
)
def test_bad_topics_are_refused_when_the_pipe_is_added(topics, message):
    with pytest.raises(OpinionError, match=re.escape(message)):
        pipeline(topics)


def test_the_deepest_pattern_matches():
    assert topics_of(pipeline({"t": "({b}+" * 50 + "{a}" + ")" * 50})("a")) == [("t",)]


def test_each_sentence_is_matched_alone():
    nlp = pipeline({"tax": ["{apple}*{tax}", "{levy}"], "fruit": "{apple}"})
    texts = ["Apple grew. Taxes fell. Apple pays tax. A levy came.", "", " \n"]
    expected = [("fruit",), (), ("tax", "fruit"), ("tax",)]
    assert [topics_of(doc) for doc in nlp.pipe(texts)] == [expected, [], []]
    whole = Doc(nlp.vocab, words=["Apple", ".", "Tax"], sent_starts=[True, False, False])
    assert topics_of(nlp(whole)) == [("tax", "fruit")]


def test_a_saved_pipeline_keeps_its_topics_without_the_file(tmp_path):
    file = tmp_path / "topics.txt"
    file.write_bytes("\ufeffVersion = 1\r\n\r\n# Mine\r\n[ EU: tax ]\r\n  {tax}\r\n{€5}".encode())
    nlp = pipeline(str(file))
    nlp.to_disk(tmp_path / "model")
    file.unlink()
    restored = pipeline({"other": "{x}"}).from_bytes(nlp.to_bytes())
    for each in (spacy.load(tmp_path / "model"), restored, pickle.loads(pickle.dumps(nlp))):
        assert topics_of(each("No tax. Yes. Pay €5.")) == [("EU: tax",), (), ("EU: tax",)]
    with pytest.raises(OpinionError, match="no topic file"):
        pipeline(str(file))("Tax")
    # The newest Pythons refuse to write the config before the component is asked.
    with pytest.raises((OpinionError, configparser.Error), match=r"(topic name '|write key )EU"):
        pipeline({"EU: tax": "{tax}"}).to_bytes()


@pytest.mark.parametrize(
    "content, message",
    [
        ("version = 2\n[a]\n{b}", "format version 2"),
        ("{b}", "line 1: expected a topic's name"),
        ("[a]\n\n  {b}+", "line 3: expected {words} or (, at character 7"),
        ("[a]\n{b}\n[a]\n{c}", "line 3: there is a topic 'a' already"),
        ("[a]\n[b]\n{c}", "'a' has no pattern"),
        ("[a] {b}", "line 1: write a topic's name"),
        ("version = 1", "has no topics"),
    ],
)
def test_a_bad_topic_file_names_its_fault(tmp_path, content, message):
    (tmp_path / "topics.txt").write_text(content)
    with pytest.raises(OpinionError, match=re.escape(message)):
        pipeline(str(tmp_path / "topics.txt"))


def test_lenient_and_strict_scores(tmp_path):
    votes = {
        "Tax one.": "YYY",
        "Tax two.": "YYN",
        "Tax three.": "NNN",
        "Four.": "YNN",
        "Five.": "NNN",
    }
    sentences = [
        {"text": text, "labels": [{"opinionated": False, "relevant": v == "Y"} for v in passes]}
        for text, passes in votes.items()
    ]
    rows = [{"topic": topic, "sentences": sentences} for topic in ("tax", "unknown")]
    srsly.write_jsonl(tmp_path / "news.jsonl", rows)
    nlp = pipeline({"tax": "{tax}", "other": "{five}"})
    examples = [Example(nlp.make_doc(d.text), d) for d in read_docs(tmp_path / "news.jsonl", nlp)]
    scores = nlp.evaluate(examples)
    assert (scores["relevance_p"], scores["relevance_r"]) == (2 / 3, 1)
    assert scores["relevance_macro_f"] == pytest.approx(0.8)
    assert scores["relevance_strict_macro_f"] == pytest.approx(2 / 3)
    assert nlp.evaluate(examples[1:])["relevance_macro_f"] is None


def test_it_is_kept_and_scored_by_spacy_train(tmp_path):
    (tmp_path / "news.txt").write_text("# tax\nY - A tax came.\nN - It rained.\n")
    config = pipeline({"tax": "{tax}"}).config
    corpus = {"@readers": "spacy_opinion.Corpus.v1", "path": str(tmp_path / "news.txt")}
    config["corpora"] = {"train": corpus, "dev": dict(corpus)}
    config["training"]["max_epochs"] = 1
    config.to_disk(tmp_path / "config.cfg")
    train(tmp_path / "config.cfg", tmp_path / "out")
    trained = spacy.load(tmp_path / "out" / "model-best")
    assert trained.meta["performance"]["relevance_macro_f"] == 1
    assert topics_of(trained("Taxes!")) == [("tax",)]


ARTICLES = [
    "Dockers began a strike at the port. The walkout left cargo idle. The walkout may spread. "
    "The mayor opened a museum in 2011.",
    "The museum bought a painting. Visitors queued.",
    "Rain flooded the valley. Farmers lost crops.",
]


def suggest(*arguments):
    return CliRunner().invoke(
        app, ["topics", "suggest", *map(str, arguments)], catch_exceptions=False
    )


def test_suggest_adds_words_from_the_documents_and_keeps_edits(tmp_path):
    (tmp_path / "news").mkdir()
    for number, article in enumerate(ARTICLES):
        (tmp_path / "news" / f"{number}.txt").write_text(article.replace(". ", ".\n"))
    (tmp_path / "news.csv").write_text(
        "\n".join(["id,text", *map("{0[0]},{0[1]}".format, enumerate(ARTICLES))])
    )
    file = tmp_path / "topics.txt"
    file.write_text("# Mine\n[rain]\n{rain}")
    from_folder = suggest("Port strike", tmp_path / "news", "-o", file)
    assert "1 of 3" in from_folder.stderr
    assert from_folder.stdout == suggest("Port strike", tmp_path / "news.csv").stdout
    assert file.read_text().startswith("# Mine\n[rain]\n{rain}\n")
    doc = pipeline(str(file))("Walkouts go on. The museum shut. The port opened in 2011. It rains.")
    assert topics_of(doc) == [("Port strike",), (), (), ("rain",)]
    with pytest.raises(OpinionError, match="already"):
        suggest("Port strike", "-o", file)
    with pytest.raises(OpinionError, match="no keyword"):
        suggest("What is it?")


def test_suggest_takes_an_encoding_and_minds_only_the_text_column(tmp_path):
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "1.txt").write_text("The port strike shut the café.", "cp1252")
    table = "created,posted,text\n1,2,The port strike shut the café."  # two could be the date
    (tmp_path / "news.csv").write_text(table, "cp1252")
    for name in "news", "news.csv":
        assert "of 1" in suggest("Port strike", tmp_path / name, "--encoding", "cp1252").stderr


def test_suggest_keeps_the_users_script(tmp_path):
    (tmp_path / "news.txt").write_text(
        "港口工人開始罷工。貨物積壓。\n博物館買了一幅畫。\n", "utf-8"
    )
    suggest("港口罷工", tmp_path / "news.txt", "-o", tmp_path / "topics.txt", "--name", "strike")
    assert "{港口}*{罷工}" in (tmp_path / "topics.txt").read_text("utf-8")
    doc = pipeline(str(tmp_path / "topics.txt"), "zh")("工人回家了。罢工结束。博物馆开门。")
    assert topics_of(doc) == [("strike",), ("strike",), ()]


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_drafts_beat_always_yes_on_the_written_news(lang):
    nlp = spacy.blank(lang)
    gold = list(read_docs(min((ROOT / "assets" / "news" / lang).glob("*.txt")), nlp))[:30]
    assert score_drafts(gold, nlp)["relevance_macro_f"] > 0.52  # always yes stays under 0.5
