import re
import sys
from types import SimpleNamespace

import pytest
import spacy

from spacy_opinion import OpinionError, render
from spacy_opinion.records import store
from spacy_opinion.records.annotation import Annotation, Aspect, Link, Negation, Verdict

TEXT = "The battery life is really great. The strap is not comfortable."
MARK = re.compile(r"<mark[^>]*background: (#\w+)[^>]*>\s*(.*?)\s*<span[^>]*>(.*?)</span>", re.S)


def marks(html):
    return [(text, label) for _, text, label in MARK.findall(html)]


def annotated(text, annotation, key="opinions"):
    doc = spacy.blank("en")(text)
    store.write(doc, annotation, key)
    return doc


def test_every_part_is_shown_and_the_doc_is_unchanged(nlp):
    doc = nlp(TEXT)
    before = doc.to_bytes()
    html = render(doc)
    assert marks(html) == [
        ("battery life", "feature"),
        ("really", "strengthens"),
        ("great", "positive → battery life"),
        ("strap", "component"),
        ("not", "negates"),
        ("comfortable", "negative → strap"),
    ]
    assert len({colour for colour, *_ in MARK.findall(html)}) == 5
    assert doc.to_bytes() == before


def test_several_docs_and_spans_make_one_page(nlp):
    doc = nlp(TEXT)
    html = render(iter([doc[7:], nlp(""), doc[:7]]), page=True)
    assert html.startswith("<!DOCTYPE html>") and '<meta charset="utf-8">' in html
    whole = marks(render(doc))
    assert marks(html) == whole[3:] + whole[:3]


def test_text_and_labels_stay_text():
    rows = [Aspect(0, 8, "<IMG src=x>")], [Verdict(9, 12, "neutral")], [Link(0, 0)]
    doc = annotated("<script> {0} <head>", Annotation(*rows), "mine")
    doc.user_data["title"] = "<script>"
    html = render(doc, page=True, key="mine")
    assert marks(html) == [
        ("&lt;script&gt;", "&lt;img src=x&gt;"),
        ("{0}", "neutral → &lt;script&gt;"),
    ]
    assert "<script" not in html and html.count("<head>") == 1


def test_a_shared_negator_is_shown_once():
    verdicts = [Verdict(4, 8, "positive", negated=True), Verdict(12, 16, "positive", negated=True)]
    negations = [Negation(0, 3, 0), Negation(0, 3, 1)]
    annotation = Annotation([], verdicts, [Link(0, -1), Link(1, -1)], [], negations)
    html = render(annotated("not fast or good", annotation))
    assert marks(html) == [("not", "negates"), ("fast", "negative"), ("good", "negative")]


def test_a_notebook_shows_it(nlp, monkeypatch):
    shown = []
    display = SimpleNamespace(HTML=str, display=shown.append)
    for module in ("IPython.display", "IPython.core.display"):  # older spaCy imports the second
        monkeypatch.setitem(sys.modules, module, display)
    assert render(nlp(TEXT), jupyter=True) is None
    assert marks(shown[0]) == marks(render(nlp(TEXT)))


def test_unprocessed_input_is_refused(nlp):
    with pytest.raises(OpinionError, match="No opinion component"):
        render(nlp.make_doc(TEXT))
    with pytest.raises(OpinionError, match="not str"):
        render(TEXT)
