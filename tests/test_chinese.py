"""Chinese: reading, negation and the bundled tagger."""

import random
import sys
from itertools import pairwise

import pytest
import spacy
from conftest import ROOT, as_examples, records, triplets
from opencc import OpenCC
from spacy.tokens import Doc

from spacy_opinion import OpinionError
from spacy_opinion.corpora import inline
from spacy_opinion.corpora.gold import Notes, make_gold_doc
from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.lang import zh
from spacy_opinion.models.words import WordReader
from spacy_opinion.records import store

BLANK = spacy.blank("zh")
REVIEW = "这家店的牛肉面非常好吃，但是服务态度不太好。老板说：“汤头很浓郁！”价格没有很贵。"


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("zh")
    nlp.add_pipe("opinion_crf")
    return nlp


def sentences(text, **settings):
    words = WordReader(**settings)([BLANK(text)])
    pieces = [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]
    return [" ".join(pieces[first:last]) for first, last in pairwise(words.sentences)]


def test_folding_keeps_the_length_and_is_done_in_one_pass():
    everything = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x33000)]))
    folded = zh.fold_script(everything)
    assert len(folded) == len(everything)
    assert zh.fold_script(folded) == folded


@pytest.mark.parametrize("region", ["s2t", "s2tw", "s2hk"])
def test_both_scripts_fold_alike(region):
    text = REVIEW + "为什么这么著名？他看着干净的头发，了解了后面的答复。"
    assert OpenCC(region).convert(text) != text
    assert zh.fold_script(OpenCC(region).convert(text)) == zh.fold_script(text)


@pytest.mark.parametrize("split", [zh.split_characters, zh.split_words])
def test_pieces_add_up_to_any_text(split):
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(
            rng.choices('好吃麵𠮷aZ1１.,-%…—!》「」" \n\r\t\u3000😀', k=rng.randrange(12))
        )
        assert len("".join(split(text))) == len(text)
        assert all(split(text))


def test_sentences_keep_their_closing_marks_and_latin_words_stay_whole():
    text = '他說：「iPhone漲了３.５％！」她說"好。"《你好！》賣1,000元\n完'
    assert sentences(text) == [
        "他 說 ： 「 iPhone 漲 了 ３.５％ ！ 」",
        '她 說 " 好 。 "',
        "《 你 好 ！》 賣 1,000 元",
        "完",
    ]
    assert sentences("這位作家很著名。", chinese_words=True) == ["這位 作家 很 著名 。"]


@pytest.mark.parametrize(
    "line",
    [
        "[面|CO1]不[太|S][好吃|P!>1]",
        "[價格|FE1]沒有[很|S][貴|N!>1]",
        "[汤|CO1][不错|P>1][很|S][香|P>1]",
        "[汤|CO1][非常|S][好喝|P>1]",
        "[汤|CO1][特别|S][好喝|P>1]",
        "没有[特别|S][惊艳|P!]",
        "不加糖[很|S][好喝|P]",
        "没有[电梯|CO][很|S][麻烦|N]",
        "不辣[很|S][好吃|P]",
        "不过[好吃|P]",
        "不[过瘾|P!]",
        "不得不[推荐|P]",
        "没有出现任何[问题|N!]",
        "没有[卡顿|N!]和[发热|N!]",
        "不[油|N!]不[腻|N!]，[清爽|P]",
        "我不觉得这个[屏幕|CO1][清楚|P!>1]",
        "没有想像中那么[好吃|P!]",
        "好不[好吃|P]",
        "有异味吗我没觉得 [舒服|P]是真的",
        "[面|CO1] 不 太 [好吃|P!>1]",
    ],
)
def test_negation_scope(line):
    record = inline.parse(line, {})
    doc = BLANK.create_pipe("opinion_negation")(make_gold_doc(BLANK, record, Notes()))
    assert store.read(doc).verdicts == record.annotation.verdicts


@pytest.mark.parametrize(
    "line",
    ["[非常|S][好吃|P]", "[不错|P]，[好吃|P]", "不加糖也[好喝|P!]", "不加一点点糖也[好喝|P]"],
)
def test_negation_window_counts_five_characters(line):
    record = inline.parse(line, {})
    negation = BLANK.create_pipe("opinion_negation", config={"mode": "window"})
    doc = negation(make_gold_doc(BLANK, record, Notes()))
    assert store.read(doc).verdicts == record.annotation.verdicts


def test_own_cues_are_read_in_either_script():
    negation = BLANK.create_pipe("opinion_negation", config={"cues": {"negators": ["唔係"]}})
    doc = negation(make_gold_doc(BLANK, inline.parse("唔系[好食|P]", {}), Notes()))
    assert [cue.text for cue in doc._.opinions[0].negations] == ["唔系"]


def test_bundled_model_sets_negators_and_degree_words_apart(nlp):
    [opinion] = nlp("牛肉面不太好吃。")._.opinions
    assert (opinion.aspect.text, opinion.span.text) == ("牛肉面", "好吃")
    assert (opinion.prior_polarity, opinion.polarity) == ("positive", "negative")
    assert [span.text for span in (*opinion.negations, *opinion.intensifiers)] == ["不", "太"]


def test_scores_are_in_order(nlp):
    phrases = ["非常难吃", "不好吃", "不太好吃", "好吃", "非常好吃"]
    scores = [nlp(f"牛肉面{phrase}。")._.opinions[0].score for phrase in phrases]
    assert all(low < high for low, high in pairwise(scores))


def test_traditional_text_gives_the_same_rows(nlp):
    traditional = OpenCC("s2tw").convert(REVIEW).replace("“", "「").replace("”", "」")
    assert len(nlp(REVIEW)._.opinions) >= 3
    assert store.read(nlp(traditional)) == store.read(nlp(REVIEW))


def test_spaces_and_dots_are_read_as_punctuation(nlp):
    typed = REVIEW.replace("，", " ").replace("。", ".")
    assert store.read(nlp(typed)) == store.read(nlp(REVIEW))


def test_spaces_between_segmented_words_are_not_punctuation(nlp):
    doc = Doc(nlp.vocab, ["牛肉面", "不", "太", "好吃", "。"])
    assert triplets(nlp(doc)) == [("牛肉面", "好吃", "negative")]


def test_any_segmenter_gives_the_same_rows(nlp):
    jieba = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}})
    threes = [REVIEW[at : at + 3] for at in range(0, len(REVIEW), 3)]
    for doc in jieba(REVIEW), Doc(nlp.vocab, threes, [False] * len(threes)):
        assert store.read(nlp.get_pipe("opinion_crf")(doc)) == store.read(nlp(REVIEW))
        assert len(records(doc)) == len(records(nlp(REVIEW)))


def test_empty_and_huge_texts(nlp):
    texts = ["", " \n", "。", "汤很好喝。" * 10_000, "好" * 20_000]
    *empty, repeated, _ = nlp.pipe(texts)
    assert [doc._.opinions for doc in empty] == [[]] * 3
    assert triplets(repeated) == [("汤", "好喝", "positive")] * 10_000


def test_saving_changes_nothing(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert records(spacy.load(tmp_path)(REVIEW)) == records(nlp(REVIEW))


def test_a_crf_learns_own_labels_in_one_script_and_reads_the_other():
    nlp = spacy.blank("zh")
    examples = as_examples(nlp, read_docs(ROOT / "assets" / "sample_zh" / "hotels.txt", nlp))
    nlp.add_pipe("opinion_crf", config={"model": {"@architectures": "spacy_opinion.CRF.v1"}})
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    assert triplets(nlp("房間不乾淨。")) == [("房間", "乾淨", "negative")]


@pytest.mark.parametrize("factory", ["opinion_crf", "opinion_negation"])
def test_a_missing_extra_is_named(factory, monkeypatch):
    monkeypatch.setitem(sys.modules, "opencc", None)
    monkeypatch.setattr(zh, "_folding", zh._folding.__wrapped__)
    with pytest.raises(OpinionError, match=r"spacy-opinion\[zh\]"):
        spacy.blank("zh").add_pipe(factory)


@pytest.mark.parametrize("name", ["hmm", "rules", "normalizer", "synonyms"])
def test_english_components_say_so(name):
    nlp = spacy.blank("zh")
    with pytest.raises(OpinionError, match="'zh'"):
        nlp.add_pipe(f"opinion_{name}")
        nlp(REVIEW)
