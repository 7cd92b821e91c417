import random
from importlib.resources import files

import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example
from typer.testing import CliRunner
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from spacy_opinion import OpinionError
from spacy_opinion.cli import app
from spacy_opinion.lang.thesaurus import Thesaurus
from spacy_opinion.records import store
from spacy_opinion.records.annotation import (
    Annotation,
    Aspect,
    Intensifier,
    Link,
    Negation,
    Verdict,
)
from spacy_opinion.training.expansion import expand

NLP = spacy.blank("en")
GROUPS = [["screen", "LCD", "display panel"], ["dim", "unlit"]]


def gold(text, aspect, opinion, prior="negative"):
    """Every occurrence of the opinion is about the same occurrence of the aspect."""

    def places(words):
        return [(at, at + len(words)) for at in range(len(text)) if text.startswith(words, at)]

    doc = NLP(text)
    annotation = Annotation(
        [Aspect(*place, "COMPONENT") for place in places(aspect)],
        [Verdict(*place, prior, negated="not" in text) for place in places(opinion)],
        [Link(row, row) for row in range(len(places(opinion)))],
        [Intensifier(*place, "STRENGTHENS", 0) for place in places("very")],
        [Negation(*place, 0) for place in places("not")],
    )
    store.write(doc, annotation)
    return doc


def texts(doc, **settings):
    return [variant.text for variant in expand(doc, Thesaurus(GROUPS), **settings)]


def test_every_combination_is_made_under_the_cap():
    assert sorted(texts(gold("A dim screen.", "screen", "dim"), cap=9)) == [
        "A dim LCD.",
        "A dim display panel.",
        "An unlit LCD.",
        "An unlit display panel.",
        "An unlit screen.",
    ]


def test_articles_case_and_number_follow():
    assert texts(gold("an LCD", "LCD", "?")) == ["a screen", "a display panel"]
    assert texts(gold("A DIM ONE", "ONE", "DIM")) == ["AN UNLIT ONE"]
    assert texts(gold("Display panels!", "Display panels", "?")) == ["Screens!", "LCDs!"]


def test_labels_links_and_other_data_move_with_the_words():
    doc = gold("The display panel is not very dim, says Ann.", "display panel", "dim")
    doc.user_data["source"] = {"review": 7}
    doc.user_data["._.", "mark", doc[-2].idx, None] = True
    doc.ents = doc.spans["people"] = [Span(doc, 9, 10, "PERSON")]
    doc[6].tag_ = "JJ"
    variants = expand(doc, Thesaurus(GROUPS), cap=9)
    assert len(variants) == 5
    for variant in variants:
        (opinion,) = variant._.opinions
        assert variant.text == f"The {opinion.aspect} is not very {opinion.span}, says Ann."
        assert (opinion.polarity, opinion.aspect.label_) == ("positive", "COMPONENT")
        assert (opinion.negations[0].text, opinion.intensifiers[0].text) == ("not", "very")
        assert opinion.span[0].tag_ == "JJ"
        assert variant.ents[0].text == variant.spans["people"][0].text == "Ann"
        assert variant.user_data["source"] == {"review": 7}
        assert variant.user_data["._.", "mark", variant[-2].idx, None]


@pytest.mark.parametrize("repeats", [1, 2, 200])
def test_a_large_product_is_sampled_by_the_seed(repeats):
    doc = gold("Good photos. " * repeats, "photos", "Good", "positive")
    sample = texts(doc, cap=6, seed=1)
    assert len(set(sample) - {doc.text}) == len(sample) == 6
    assert sample == texts(doc, cap=6, seed=1) != texts(doc, cap=6, seed=2)
    assert texts(doc, cap=0) == []


def test_a_word_used_against_its_usual_polarity_stays():
    assert texts(gold("Sharp edges", "edges", "Sharp", "negative")) == []


def test_the_augmenter_yields_the_example_and_its_variants():
    augment = spacy.registry.augmenters.get("spacy_opinion.Synonyms.v1")(cap=2, groups=GROUPS)
    doc = gold("A dim screen.", "screen", "dim")
    examples = list(augment(NLP, Example(NLP.make_doc(doc.text), doc)))
    assert examples[0].reference is doc and len(examples) == 3
    assert all(e.predicted.text == e.reference.text and e.reference._.opinions for e in examples)


def test_a_negative_cap_is_refused():
    with pytest.raises(OpinionError, match="cap"):
        texts(gold("A dim screen.", "screen", "dim"), cap=-1)


def test_an_independent_lexicon_finds_no_group_of_mixed_polarity():
    valence = SentimentIntensityAnalyzer().lexicon
    table = (files("spacy_opinion.lang") / "en_synonyms.txt").read_text("utf-8")
    groups = [line.split("\t")[2:] for line in table.splitlines() if not line.startswith("#")]
    signs = [{valence[w] > 0 for w in words if abs(valence.get(w, 0)) >= 1} for words in groups]
    assert sum(map(bool, signs)) > 50
    assert [words for words, found in zip(groups, signs, strict=True) if len(found) > 1] == []


def test_the_table_keeps_the_pairs_that_reviewers_use_alike(tmp_path):
    synsets = {
        "noun": [["photo", "picture"], ["battery", "assault"]],
        "adj": [["cheap", "inexpensive"]],
        "verb": [],
        "adv": [],
    }
    for pos, rows in synsets.items():
        data = [f"{n} 0 n 02 {a} 0 {b} 0 000 | gloss\n" for n, (a, b) in enumerate(rows)]
        index = [f"{word} n 1 0 1 0 {n}\n" for n, row in enumerate(rows) for word in row]
        (tmp_path / f"data.{pos}").write_text("".join(["  1 The licence\n", *data]))
        (tmp_path / f"index.{pos}").write_text("".join(index))
    (tmp_path / "cntlist.rev").write_text("photo%1:06:00:: 1 3\n")
    (tmp_path / "positive-words.txt").write_text("; comment\ninexpensive\n")
    (tmp_path / "negative-words.txt").write_text("cheap\n")
    lines = [
        *(f"we took a {word} of them" for word in ("picture", "pictures", "photo")),
        *(f"it was so {word} to buy" for word in ("cheap", "inexpensive")),
        "charge the battery every night",
        "troops began their assault at dawn",
    ]
    reviews = tmp_path / "reviews.txt"
    reviews.write_text("\n".join(random.Random(0).choices(lines, k=700)))
    table = tmp_path / "table.txt"
    options = ["--wordnet", tmp_path, "--lexicon", tmp_path, "-o", table]
    result = CliRunner().invoke(app, ["thesaurus", *map(str, [reviews, *options])])
    assert result.exit_code == 0, result.exception
    assert table.read_text().endswith("# The licence\nNOUN\t-\tpicture\tphoto\n")
