"""The dimABSA reader, and the sentences that training makes from its records."""

import json

import pytest
from conftest import ROOT

from spacy_opinion import OpinionError
from spacy_opinion.corpora import dimabsa, inline
from spacy_opinion.corpora.formats import read_records
from spacy_opinion.corpora.gold import Notes
from spacy_opinion.lang.cues import read_lists
from spacy_opinion.training.zh_swaps import vary


def read(path, notes=None):
    return list(read_records(path, Notes() if notes is None else notes, "dimabsa"))


def write_pair(folder, text, labels, **how):
    (folder / "a.txt").write_text(f"ID, Sentence\nR1:S1, {text}\n", **{"encoding": "utf-8", **how})
    (folder / "a_truth.txt").write_text(f"ID Quadruples\n\nR1:S1 {labels}", "utf-8")
    return folder / "a.txt"


@pytest.mark.parametrize(
    "valence, line",
    [
        (7, "[真的|S][非常|S][好吃|P]"),
        (6, "[好|S][好吃|P]"),
        (4, "不[太|S][好吃|P!]"),
        (6, "沒有[很|S][貴|N!]"),
        (6, "[還|W][不錯|P]"),
        (6, "[很|S][特别|P]"),
        (5, "[普通|U]"),
        (4, "[一点都|S]不[过瘾|P!]"),
        (4, "[咸|N][了点|W]"),
        (4, "不会让人[惊艳|P!]"),
    ],
)
def test_phrases_are_taken_apart(valence, line, tmp_path):
    text, wanted, _ = inline.parse(line, {})
    [record] = read(write_pair(tmp_path, text, f"(NULL,食物#品质,{text},{valence}#5.0)"))
    assert record.annotation._replace(negations=()) == wanted


def test_training_files_and_truth_files_agree(tmp_path):
    text = "汤上来了，汤不咸，面很硬。"
    row = {
        "ID": "R1:S1",
        "Sentence": text,
        "Aspect": ["汤", "面", "饭"],
        "AspectFromTo": ["6#6", "1#1", "1#1"],  # the second is wrong, and the third is absent
        "Opinion": ["不咸", "很硬", "很硬"],
        "OpinionFromTo": ["7#8", "11#12", "11#12"],
        "Intensity": ["5.5#5", "3#5", "3#5"],
    }
    (tmp_path / "a.json").write_text(json.dumps([row]))
    notes, labels = Notes(), "(汤,食物#品质,不咸,5.5#5)(面,食物#品质,很硬,3#5)"
    [record] = read(tmp_path / "a.json", notes)
    assert notes == {dimabsa.ABSENT: 1}
    assert [aspect.start for aspect in record.annotation.aspects] == [5, 9]
    assert read(write_pair(tmp_path, text, labels, encoding="utf-8-sig", newline="\r\n")) == [
        record
    ]
    assert read(tmp_path / "a_truth.txt") == [record]


@pytest.mark.parametrize(
    "labels, message",
    [("(汤,好喝)", "line 3: labels look like"), ("\nR2:S1", "only one of"), ("\nR1:S1", "twice")],
)
def test_bad_labels_are_refused(labels, message, tmp_path):
    with pytest.raises(OpinionError, match=message):
        read(write_pair(tmp_path, "汤好喝", labels))


def test_varied_sentences_keep_their_labels_on_the_right_words():
    files = sorted((ROOT / "assets" / "sample_zh").glob("*.txt"))
    records = [record for file in files for record in inline.read(file, Notes())]

    def verdicts(records):
        return {(r.text[v.start : v.end], v.prior) for r in records for v in r.annotation.verdicts}

    listed = {
        (w, label) for label, words in read_lists("zh_substitutes.txt").items() for w in words
    }
    scales = {word for heading in read_lists("zh_scales.txt") for word in heading.split()}
    listed |= {(word, label) for word in scales for label in ("positive", "negative")}
    varied = verdicts(vary(records[::2], records[1::2]))
    assert verdicts(records[1::2]) < varied <= verdicts(records) | listed
