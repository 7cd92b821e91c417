"""The bundled model, as users meet it."""

import dataclasses
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise

import pytest
import spacy
from conftest import as_examples, records, triplets
from spacy.tokens import Doc

import spacy_opinion
from spacy_opinion import OpinionError
from spacy_opinion.models import words

TEXT = "The battery life is really great but the strap isn't comfortable."


def test_every_field_is_filled(nlp):
    doc = nlp(TEXT)
    praise, complaint = doc._.opinions
    assert triplets(doc) == [
        ("battery life", "great", "positive"),
        ("strap", "comfortable", "negative"),
    ]
    assert [(a.text, a.label_) for a in doc._.aspects] == [
        ("battery life", "FEATURE"),
        ("strap", "COMPONENT"),
    ]
    assert [(s.text, s.label_) for s in praise.intensifiers] == [("really", "STRENGTHENS")]
    assert (praise.negations, complaint.intensifiers) == ((), ())
    assert [span.text for span in complaint.negations] == ["isn't"]
    assert (complaint.prior_polarity, complaint.explicit) == ("positive", True)
    assert -1 <= complaint.score < 0 < praise.score <= 1
    assert 0.5 < praise.confidence <= 1
    data = json.loads(json.dumps(praise.to_dict()))
    assert list(data) == [field.name for field in dataclasses.fields(praise)]
    assert data["aspect"] == {"text": "battery life", "start": 4, "end": 16, "label": "FEATURE"}
    with pytest.raises(dataclasses.FrozenInstanceError):
        praise.polarity = "negative"


def test_an_opinion_has_several_aspects_or_none(nlp):
    assert triplets(nlp("Love it!")) == [(None, "Love", "positive")]
    assert triplets(nlp("The screen and the keyboard are terrible.")) == [
        ("screen", "terrible", "negative"),
        ("keyboard", "terrible", "negative"),
    ]


def test_a_span_gives_the_opinions_inside_it(nlp):
    doc = nlp(TEXT)
    assert [triplets(span) for span in (doc[:6], doc[6:], doc[:5], doc[3:3])] == [
        triplets(doc)[:1],
        triplets(doc)[1:],
        [],
        [],
    ]


def test_the_parts_of_a_doc_share_out_its_opinions(nlp, sample_docs):
    pieces = list(nlp.pipe(doc.text + "\n\n" for doc in sample_docs[:150]))
    joined = Doc.from_docs(pieces)
    for doc in (joined, nlp(joined.text)):
        bounds = [0, *accumulate(map(len, pieces))]
        assert [r for a, b in pairwise(bounds) for r in records(doc[a:b])] == records(doc)


def test_it_scores_well_on_the_sample_which_it_never_saw(nlp, sample_docs):
    assert nlp.evaluate(as_examples(nlp, sample_docs))["triplet_f"] > 0.6


def test_results_do_not_depend_on_the_batch_the_cache_or_threads(nlp, sample_docs, monkeypatch):
    texts = ["", *(doc.text for doc in sample_docs[::3]), " ", ""]
    alone = [records(nlp(text)) for text in texts]
    assert [records(doc) for doc in nlp.pipe(texts[::-1])] == alone[::-1]
    monkeypatch.setattr(words, "MOST_CACHED_TYPES", 50)
    assert [records(doc) for doc in nlp.pipe(texts, batch_size=7)] == alone
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: records(nlp(text)), texts)) == alone


def test_a_review_gives_what_its_sentences_give(nlp):
    sentences = [TEXT, "Awful manual!!!", "The (optional) case is nice.", "Would not recommend"]
    expected = [triplet for sentence in sentences for triplet in triplets(nlp(sentence))]
    for separator in (" ", "  ", "\r\n", "\n\n"):
        assert triplets(nlp(separator.join(sentences))) == expected


def test_upstream_annotations_are_neither_read_nor_changed(nlp):
    doc = nlp.make_doc(TEXT)
    for token in doc:
        token.tag_, token.norm_, token.is_sent_start = "NN", "not", token.i % 2 == 0
    doc.ents = [doc.char_span(0, 11, "ORG")]
    before = doc.to_bytes(exclude=["user_data"])
    assert records(nlp(doc)) == records(nlp(TEXT))
    assert doc.to_bytes(exclude=["user_data"]) == before


def test_a_later_tagger_replaces_results_unless_it_has_a_key():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    nlp.add_pipe("opinion_crf", "raw", config={"key": "raw", "negation": None})
    doc = nlp("The strap isn't comfortable.")
    assert [o.polarity for o in doc._.opinions] == ["negative"]
    assert [o.polarity for o in spacy_opinion.get_opinions(doc, "raw")] == ["positive"]
    nlp.add_pipe("opinion_crf", "later", config={"negation": None})
    assert [o.polarity for o in nlp(doc.text)._.opinions] == ["positive"]


def test_min_confidence_drops_exactly_the_less_confident(nlp, sample_docs):
    strict = spacy.blank("en")
    strict.add_pipe("opinion_crf", config={"min_confidence": 0.7})
    text = " ".join(doc.text for doc in sample_docs[:200])

    strict.add_pipe("opinion_negation")
    everything = records(nlp(text))
    assert records(strict(text)) == [r for r in everything if r["confidence"] >= 0.7] != everything


@pytest.mark.parametrize(
    "text",
    [
        '<p class="a">The lens is great.</p><p>The battery is <i>terrible</i>.</p>',
        "The lens is great<br />the battery is terrible",
        "The lens is great!The battery is terrible",
        "-The lens is great.the battery is terrible-",
    ],
)
def test_markup_and_missing_spaces_hide_no_opinion(nlp, text):
    found = [(aspect, polarity) for aspect, _, polarity in triplets(nlp(text))]
    assert found == [("lens", "positive"), ("battery", "negative")]


def test_an_intensifier_stays_in_its_clause(nlp):
    doc = nlp("I like the lens very much but hate the strap.")
    assert [[span.text for span in o.intensifiers] for o in doc._.opinions] == [["very much"], []]


@pytest.mark.parametrize("text", ["", " \t\r\n ", "\u200b", "<div></div>"])
def test_text_without_words_has_no_opinions(nlp, text):
    doc = nlp(text)
    assert doc._.opinions == doc._.aspects == []


def test_a_million_characters_without_a_full_stop(nlp):
    doc = nlp("the lens is not sharp and " * 38_000)
    assert len(doc._.opinions) > 30_000


def test_arbitrary_text_gives_spans_inside_it(nlp):
    rng = random.Random(0)
    pieces = [
        *TEXT.split(),
        *" \n.!?…)’😍中İ\x00",
        " ",
        " ",
        "<br>",
        "&amp;",
        "not",
        "no one",
        "very",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(60))) for _ in range(300)]
    found = [(doc.text, record) for doc in nlp.pipe(texts) for record in records(doc)]
    assert found
    for text, record in found:
        for span in filter(None, [record["span"], record["aspect"], *record["negations"]]):
            assert text[span["start"] : span["end"]] == span["text"] != ""
        assert 0 <= record["confidence"] <= 1


def test_another_language_is_refused():
    nlp = spacy.blank("de")
    nlp.add_pipe("opinion_crf")
    with pytest.raises(OpinionError, match=r"are for 'en'.*language is 'de'"):
        nlp("Der Akku ist gut.")


def test_an_unrelated_pipeline_loads_nothing_heavy():
    code = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "spacy_opinion.pipes.factories" in loaded
    assert not {"numba", "polars", "spacy_opinion.models"} & set(loaded)
