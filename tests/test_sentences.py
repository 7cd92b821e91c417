"""The bundled sentence components, and the rules that reconcile them."""

import itertools
import json
import pickle
import random
import re
import sys

import pytest
import spacy
from conftest import ROOT
from spacy.tokens import Doc, DocBin

from spacy_opinion import OpinionError
from spacy_opinion.lang import zh

FACTORIES = ("opinion_sentences", "opinion_polarity", "opinion_holders")
NEWS = (
    "The council met at 9 a.m. on Tuesday. "
    "Maria Ruiz criticised the toll as unfair and reckless. "
    "“It is a disgrace. The whole scheme is a terrible, shameful failure. We hate it,” she said. "
    "Economists praised the new budget as an excellent reform."
)
SIMPLIFIED = (
    "会议于3月5日上午9时举行，共有120人参加。专家批评这项政策非常荒唐，严重损害了居民的利益。"
    "他说：“这个计划太糟糕了！我们坚决反对这种错误的做法。”网友称赞这部电影十分精彩。"
)
TRADITIONAL = (
    "會議於3月5日上午9時舉行，共有120人參加。專家批評這項政策非常荒唐，嚴重損害了居民的利益。"
    "他說：「這個計劃太糟糕了！我們堅決反對這種錯誤的做法。」網友稱讚這部電影十分精彩。"
)


def build(lang, factories=FACTORIES, **settings):
    nlp = spacy.blank(lang, **settings)
    for factory in factories:
        nlp.add_pipe(factory)
    return nlp


@pytest.fixture(scope="module")
def english():
    return build("en")


@pytest.fixture(scope="module")
def chinese():
    return build("zh")


def records(doc):
    return [sentence.to_dict() for sentence in doc._.opinion_sentences]


def views(doc):
    return [
        (s.polarity, s.holder_source, [h.text for h in s.holders], [t.text for t in s.targets])
        for s in doc._.opinion_sentences
    ]


def without_text(doc):
    def offsets(spans):
        return [(span.start_char, span.end_char) for span in spans]

    return [
        (
            s.opinionated,
            s.polarity,
            s.holder_source,
            *map(offsets, ([s.span], s.holders, s.targets)),
        )
        for s in doc._.opinion_sentences
    ]


def test_english_news(english):
    doc = english(NEWS)
    fact, attack, _, run_on, _, praise = views(doc)
    assert fact == (None, None, [], [])
    assert attack == ("negative", "named", ["Maria Ruiz"], ["the toll"])
    assert run_on[:3] == ("negative", "earlier", [])
    assert praise == ("positive", "named", ["Economists"], ["the new budget"])
    assert doc._.opinion_subjectivity == "high"
    assert json.loads(json.dumps(records(doc))) == records(doc)


def test_chinese_news(chinese):
    doc = chinese(SIMPLIFIED)
    fact, attack, _, run_on, praise = views(doc)
    assert fact == (None, None, [], [])
    assert attack[:3] == ("negative", "named", ["专家"])
    assert praise[:3] == ("positive", "named", ["网友"])
    assert run_on[0] == "negative"
    assert doc._.opinion_sentences[3].span.text.endswith("做法。”")


@pytest.mark.parametrize(
    ("lang", "frame", "plain", "negated", "polarities"),
    [
        ("english", "The plan is {}good, she said.", "", "not ", ["positive", "negative"]),
        ("english", "The battery {} great.", "is", "isn't", ["positive", "negative"]),
        ("english", "The food is {}terrible.", "", "not ", ["negative", "positive"]),
        ("english", "The plan is {}good.", "not only ", "no longer ", ["positive", "negative"]),
        ("chinese", "居民对新的时刻表{}满意。", "非常", "并不", ["positive", "negative"]),
        ("chinese", "這裡的飯菜{}糟糕。", "很", "並不", ["negative", "positive"]),
    ],
)
def test_a_negator_reverses_the_polarity(lang, frame, plain, negated, polarities, request):
    docs = request.getfixturevalue(lang).pipe([frame.format(plain), "", frame.format(negated)])
    assert [s.polarity for doc in docs for s in doc._.opinion_sentences] == polarities


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("The whole scheme is a terrible, shameful failure.", "author"),
        ("Li spoke. “Look. The whole scheme is a terrible, shameful failure.”", "earlier"),
        ('Li spoke. "Look. The whole scheme is a terrible, shameful failure."', "earlier"),
        ("Li said “no” twice. The whole scheme is a terrible, shameful failure.", "author"),
    ],
)
def test_a_view_without_a_holder_is_the_authors_unless_it_is_quoted(english, text, source):
    assert views(english(text))[-1][:3] == ("negative", source, [])


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("english", ['"Why?" she asked.', '"It is unfair!" Ann Li said.', "“No.”", "Li left."]),
        ("chinese", ["“这太糟糕了。”这名官员说。", "「不行！」", "会议随后结束。"]),
    ],
)
def test_a_quotation_keeps_its_speaker(lang, sentences, request):
    doc = request.getfixturevalue(lang)(" ".join(sentences))
    assert [s.span.text for s in doc._.opinion_sentences] == sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Lt. Gov. Ann Li met Sgt. Bell and Maj. Gen. Fox. |Mr. He left.",
        "Verizon (VZ.N) is the No. 1 carrier. |Shares of BRKa.N fell. |See example.gov today.",
        "She said no. |20 people left. |It rose 3 pct. on Monday. |Yahoo! shares fell.",
        "It is sold in the U.S. |The U.S. Senate met at 5 p.m. |“It is late,” J. K. Li said.",
        "it is bad. |we hate it. |so do they.",
        "1. Tolls are bad.\n|2. Ferries are good.",
        "The council voted on Tuesday on the plan that was put by\nMaria Ruiz.",
        "A plan to vote on\n\n|Ruiz spoke of Park Ave.\n|Critics left.",
        '"It is great."\n\n|Critics agreed. |Li said, "It is bad." |Critics agreed.',
        '"It is bad." |"It is good," she replied. |"Why?", he asked.',
        "\"He said 'no.'\" |Li left. |''It is bad.'' |Li left.",
        "约翰·F.肯尼迪和J.K.罗琳来了。|夏普(Sharp Corp.)和丰田都来了。",
        "他高呼“加油！”的口号。|《你好！李焕英》很精彩。|“你同意吗？”他问道。",
        "他说：“很好。”|专家表示反对。",
    ],
)
def test_sentences_end_where_a_reader_ends_them(english, chinese, marked):
    doc = (chinese if "。" in marked else english)(marked.replace("|", ""))
    assert [s.span.text for s in doc._.opinion_sentences] == [*map(str.strip, marked.split("|"))]


@pytest.mark.parametrize("piece", ["Lt. ", '"Go." and '])
def test_mended_sentences_keep_to_the_longest_length(english, piece):
    lengths = [len(s.span) for s in english(piece * 300)._.opinion_sentences]
    assert max(lengths) == 120


def test_cuts_do_not_depend_on_the_batch(english):
    pieces = [*"\"'“”《》.,:)\n", " ", " ", "Lt", "No", "1", "U.S.", "The", "said", "by", "N"]
    rng = random.Random(0)
    texts = ["".join(rng.choices(pieces, k=rng.randrange(9))) for _ in range(400)]
    pipe = english.get_pipe("opinion_sentences")
    docs = [english.make_doc(text) for text in texts]
    assert pipe.predict(docs)[0] == [pipe.predict([doc])[0][0] for doc in docs]


def test_punctuation_alone_is_no_holder_or_target(chinese):
    doc = chinese("他高呼：“加油！”“你同意吗？”“我们坚决反对。”“太糟糕了！”")
    spans = [span.text for s in doc._.opinion_sentences for span in s.holders + s.targets]
    assert spans and all(re.search(r"\w", text) for text in spans)


def test_both_scripts_give_the_same_result(chinese):
    assert without_text(chinese(TRADITIONAL)) == without_text(chinese(SIMPLIFIED))


def test_the_segmenter_makes_no_difference(chinese):
    by_words = build("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})(SIMPLIFIED)
    by_characters = chinese(SIMPLIFIED)
    assert len(by_words) < len(by_characters)
    assert by_words.user_data == by_characters.user_data
    assert views(by_words)[1][2] == ["专家"]


def test_dictionary_words_are_cut_as_jieba_cuts_them():
    text = zh.fold_script((ROOT / "assets" / "news" / "zh" / "world_1.txt").read_text("utf-8"))
    runs = re.findall("[一-龥]+", text + text[::-1])
    expected = [zh._segmenter().lcut(run, HMM=False) for run in runs]
    assert len(runs) > 1000 and [zh.split_words(run, guess=False) for run in runs] == expected


@pytest.mark.parametrize("module", ["opencc", "jieba"])
@pytest.mark.parametrize("factory", FACTORIES)
def test_a_missing_extra_is_named(factory, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(zh, "_segmenter", zh._segmenter.__wrapped__)
    if module == "opencc":
        monkeypatch.setattr(zh, "_folding", zh._folding.__wrapped__)
    with pytest.raises(OpinionError, match=r"spacy-opinion\[zh\]"):
        build("zh", [factory])(SIMPLIFIED)


def test_the_order_of_components_makes_no_difference(english):
    relevance = spacy.blank("en").add_pipe("opinion_relevance", config={"topics": {"a": "{toll}"}})
    results = []
    for pipes in itertools.permutations([relevance, *(pipe for _, pipe in english.pipeline)]):
        doc = english.make_doc(NEWS)
        for pipe in pipes:
            doc = pipe(doc)
        results.append(records(doc))
    assert all(result == results[0] for result in results)
    assert results[0][1]["topics"] == ["a"] and results[0][1]["holders"]


def judge(english, text, **predictions):
    """One sentence's record, when the components have predicted this of it."""
    doc = english.make_doc(text)
    for name, columns in predictions.items():
        values = {field: [value] for field, value in columns.items()}
        english.get_pipe(f"opinion_{name}").set_annotations([doc], ([[(0, len(text))]], values))
    [view] = views(doc)
    return doc._.opinion_sentences[0].opinionated, *view


@pytest.mark.parametrize(
    ("opinionated", "predicted", "polarity"),
    [(True, "none", "neutral"), (False, "positive", None), (True, "negative", "negative")],
)
def test_the_polarity_rules(english, opinionated, predicted, polarity):
    found = judge(
        english,
        "Li likes it",
        polarity={"polarity": predicted},
        sentences={"opinionated": opinionated},
    )
    assert found[:2] == (opinionated, polarity)


@pytest.mark.parametrize(
    ("opinionated", "holders", "expected"),
    [
        (True, (), ("author", [], ["it"])),
        (True, ((0, 2),), ("named", ["Li"], ["it"])),
        (False, ((0, 2),), (None, [], [])),
    ],
)
def test_the_holder_rules(english, opinionated, holders, expected):
    spans = {"holders": holders, "targets": ((9, 11),), "holder_source": "author", "voiced": True}
    found = judge(english, "Li likes it", sentences={"opinionated": opinionated}, holders=spans)
    assert found[2:] == expected


@pytest.mark.parametrize("factory", FACTORIES)
def test_each_component_works_alone(english, factory):
    fact, attack, *_ = english.get_pipe(factory)(english.make_doc(NEWS))._.opinion_sentences
    assert (fact.opinionated, attack.opinionated) == (False, True)
    assert (attack.polarity is not None) == (factory == "opinion_polarity")
    assert bool(attack.holders) == (factory == "opinion_holders")


@pytest.mark.parametrize(
    ("n_opinionated", "degree"), [(2, "low"), (3, "medium"), (6, "medium"), (7, "high")]
)
def test_the_bounds_of_the_degrees(english, n_opinionated, degree):
    doc, bounds = english.make_doc("a " * 10), [(2 * n, 2 * n + 1) for n in range(10)]
    values = {"opinionated": [n < n_opinionated for n in range(10)]}
    english.get_pipe("opinion_sentences").set_annotations([doc], ([bounds], values))
    assert doc._.opinion_subjectivity == degree


def test_given_sentences_are_kept_and_nothing_else_changes(english):
    words = ["Critics", "hate", "it", ".", "Really", "fans", "love", "it"]
    doc = Doc(english.vocab, words, sent_starts=[n in (0, 5) for n in range(8)])
    before = doc.to_bytes(exclude=["user_data"])
    doc = english(doc)
    assert [s.span.text for s in doc._.opinion_sentences] == [s.text for s in doc.sents]
    assert doc.to_bytes(exclude=["user_data"]) == before


def test_joined_docs_are_still_cut_into_sentences(english):
    joined = english(Doc.from_docs([english.make_doc(text) for text in ("Toll row", NEWS)]))
    expected = ["Toll row", *(s.span.text for s in english(NEWS)._.opinion_sentences)]
    assert [s.span.text for s in joined._.opinion_sentences] == expected


ODD = [
    "",
    " \n ",
    "…",
    "“",
    '"" "',
    "\0",
    "🙂 👍🏽",
    "<p></p>",
    "a" * 5000,
    "no stop " * 400,
    "好" * 900,
]


@pytest.mark.parametrize("lang", ["english", "chinese"])
def test_odd_texts_and_batches_change_nothing(lang, request):
    nlp, texts = request.getfixturevalue(lang), [NEWS, *ODD, SIMPLIFIED, ""]
    alone = [records(nlp(text)) for text in texts]
    assert [records(doc) for doc in nlp.pipe(texts)] == alone
    assert alone[1] == alone[2] == [] and nlp("")._.opinion_subjectivity == "low"


def test_records_survive_storage(english):
    doc = english(NEWS)
    packed = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    copies = [
        *DocBin(store_user_data=True).from_bytes(packed).get_docs(spacy.blank("en").vocab),
        Doc(english.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ]
    assert [records(copy) for copy in copies] == [records(doc)] * 4
    assert views(Doc.from_docs([doc, english(NEWS)])) == views(doc) * 2
    expected = records(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc._.opinion_sentences[1].holders[0])
    assert records(doc) == expected


def test_a_saved_pipeline_gives_the_same_records(english, tmp_path):
    english.to_disk(tmp_path)
    assert records(spacy.load(tmp_path)(NEWS)) == records(english(NEWS))
    weights = tmp_path / "opinion_holders" / "model.weights"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(OpinionError, match="corrupt"):
        spacy.load(tmp_path)


def test_mistakes_are_named(english):
    with pytest.raises(OpinionError, match="No sentence component"):
        records(english.make_doc(NEWS))
    with pytest.raises(OpinionError, match=r"'en', 'zh'.*'de'"):
        build("de")("Gut.")
    with pytest.raises(OpinionError, match="holds polarity weights"):
        build("en").get_pipe(FACTORIES[0]).from_bytes(english.get_pipe(FACTORIES[1]).to_bytes())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"method": "svm"}, "method is one of"),
        ({"features": "all"}, "features is one of"),
        ({"context": False}, "always reads the context"),
        ({"method": "word_crf"}, "not trained yet"),
    ],
)
def test_bad_settings_are_named(config, message):
    nlp = spacy.blank("en")
    with pytest.raises(OpinionError, match=message):
        nlp.add_pipe("opinion_sentences", config=config)
        nlp(NEWS)
