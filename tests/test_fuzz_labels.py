"""A damaged file of labels gives sound Docs, or an error that names the file."""

import json
import random
import re

import pytest
import spacy
import test_convert as reviews
import test_convert_sentences as news
import test_partial_labels as published
from mutation import SCALE, mutants
from spacy.tokens import DocBin

from spacy_opinion import OpinionError
from spacy_opinion.corpora.formats import READERS, read_records
from spacy_opinion.corpora.gold import Notes, Record, make_gold_doc

NLP = spacy.blank("en")
DIMABSA = {"ID": "R1:S1", "Sentence": "汤不咸", "Aspect": ["汤"], "AspectFromTo": ["1#1"]}
DIMABSA |= {"Opinion": ["不咸"], "OpinionFromTo": ["2#3"], "Intensity": ["6#5"]}
CLEAN = {
    **reviews.CLEAN,
    **published.FILES,
    "jsonl": reviews.row(id=1, domain="cameras", review=2, split="dev"),
    "aste": f"{reviews.TEXT}####[([1, 2], [5], 'NEG')]",
    "hu-liu": published.HU_LIU + "\nzoom[+3]##what a zoom",
    "dimabsa": json.dumps([DIMABSA]),
    "news": news.news(news.VIEW),
    "news-inline": news.INLINE,
    "nlpcc": news.WEIBO.replace("utf-16", "utf-8"),
    "newssd": 'Sentence,Label\n"Bad, very bad.",SUBJ\nIt rained.,OBJ\n',
    "polnear": "T1\tSource 0 2;3 7\tLi said\nT2\tCue 3 7\tsaid\n",
    "opener": news.opener(),
}
NOISE = [*"[]{}()<>|,;:#\"'\\-.09 \t\n\r\0\x85\u2028²٣İ😀", "", "-1", "[]", "####", "\\ud83d"]
NOISE += ["9" * 5000, "[ " * 1500]
HALF_AN_EMOJI = "Cut in the middle of an emoji, as exports are \ud83d"


def damaged(clean):
    rng = random.Random(0)
    for _ in range(60 * SCALE):
        text = clean
        for _ in range(rng.randint(1, 2)):
            cut = rng.randint(0, len(text))
            text = text[:cut] + rng.choice(NOISE) + text[cut + rng.choice([0, 1, 2, 9, 999]) :]
        yield text
    if re.match(r"\[?\s*\{", clean):
        for _, _, data in mutants(json.loads(clean), 150, [HALF_AN_EMOJI, 10**30]):
            yield json.dumps(data)


def check(path, form):
    for record in read_records(path, Notes(), form):
        doc = make_gold_doc(NLP, record, Notes())
        if isinstance(record, Record):
            assert all(opinion.to_dict()["span"]["text"] for opinion in doc._.opinions)
            assert all(aspect.text and aspect.label_ for aspect in doc._.aspects)
        else:
            assert all(each.to_dict()["span"]["text"] for each in doc._.opinion_sentences)
        DocBin(docs=[doc], store_user_data=True)


@pytest.mark.parametrize("form", READERS)
def test_damaged_labels(form, tmp_path):
    path = tmp_path / "damaged.json"
    path.with_suffix(".txt").write_text("Li said so.")  # what a brat file describes
    path.write_text(CLEAN[form], "utf-8")
    check(path, form)
    n_placed = 0
    for number, content in enumerate(damaged(CLEAN[form])):
        path.write_text(content, "utf-8", newline="")
        try:
            check(path, form if number % 4 else None)
        except OpinionError as error:
            assert str(path) in str(error), content
            n_placed += bool(re.search(r"(line|task|record|sentence|post) \d", str(error)))
    assert n_placed or form == "hu-liu"  # in which any line is a comment or a sentence
