"""The normalizer and the synonyms."""

import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_opinion import OpinionError
from spacy_opinion.lang.normalize import normalize
from spacy_opinion.records import store
from spacy_opinion.records.annotation import NOTHING, Annotation, Link, Verdict

NAMES = "Nikon Asus Tamron Leica Zeiss Belkin Philips Xbox iPhone G3 D3s AAA WiFi Sonos"
GROUPS = [["screen", "LCD", "display panels"], ["film"], ["flimsy", "cheap"]]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_normalizer", config={"keep": ["Windows", "Coach"]})
    nlp.add_pipe("opinion_synonyms", config={"groups": GROUPS})
    return nlp


@pytest.fixture(scope="module")
def bare():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_synonyms")
    return nlp


def aspect(nlp, text):
    doc = nlp(text)
    return Span(doc, 0, len(doc), "FEATURE")


def opinion(nlp, text, prior):
    doc = nlp(text)
    store.write(doc, Annotation([], [Verdict(0, len(text), prior)], [Link(0, NOTHING)]))
    return doc._.opinions[0].span


@pytest.mark.parametrize(
    "pair",
    [
        *("Colours color", "grey gray", "gauge gauge", "recieve receive", "Excelent excellent"),
        *("definately definitely", "sooo so", "lenses lens", "lens lens", "batteries battery"),
        *("accessories accessory", "mice mouse", "pics pic", "apps app", "DVDs dvd", "does does"),
        *("series series", "data data", "entrees entree", "amazing amazing"),
    ],
)
def test_words_are_normalized(pair):
    word, norm = pair.split()
    assert normalize(word) == norm


@pytest.mark.parametrize("name", NAMES.split())
def test_names_are_not_mangled(name):
    assert normalize(name) == normalize(name.lower()) == name.lower()


def test_the_pipes_change_nothing_else(nlp):
    text = "Its colours are excelent on Windows, and on the LCD."
    doc, plain = nlp(text), nlp.make_doc(text)
    assert [t._.opinion_norm for t in doc[1:6]] == ["color", "are", "excellent", "on", "windows"]
    assert doc.to_bytes(exclude=["user_data"]) == plain.to_bytes(exclude=["user_data"])
    assert len(nlp("")) == 0


def test_a_users_lemma_extension_survives():
    script = (
        "import spacy; spacy.tokens.Token.set_extension('lemma', default='mine');"
        "token = spacy.blank('en')('lenses')[0]; print(token._.opinion_norm, token._.lemma)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert output.stdout == "lens mine\n", output.stderr


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *((text, "picture") for text in ("picture", "photos", "Pics", "IMAGES", "pictuers")),
        ("photo  quality", "picture quality"),
        ("Batteries", "battery"),
        ("film cameras", "film camera"),
        ("Canon G3", "canon g3"),
    ],
)
def test_canonical_names(bare, text, name):
    assert aspect(bare, text)._.opinion_canonical == name


def test_synonyms_have_the_reviewers_sense_and_the_words_form(bare):
    assert aspect(bare, "battery")._.opinion_synonyms == []
    assert "movie" not in aspect(bare, "picture")._.opinion_synonyms
    assert {"Pictures", "Images"} <= set(aspect(bare, "Photos")._.opinion_synonyms)
    assert "QUICKER" in opinion(bare, "FASTER", "positive")._.opinion_synonyms
    assert opinion(bare, "hard to use", "negative")._.opinion_synonyms == ["difficult to use"]
    assert opinion(bare, "true to size", "positive")._.opinion_synonyms == []
    assert opinion(bare, "better", "positive")._.opinion_synonyms == []
    assert "great" in bare("good")[:]._.opinion_synonyms


def test_synonyms_keep_the_polarity_in_context(bare):
    assert "clear" in opinion(bare, "sharp", "positive")._.opinion_synonyms
    assert opinion(bare, "sharp", "negative")._.opinion_synonyms == []
    assert "inexpensive" not in opinion(bare, "cheap", "negative")._.opinion_synonyms


def test_users_groups_come_first_and_stay_in_their_pipeline(nlp, bare):
    assert aspect(nlp, "LCDs")._.opinion_synonyms == ["screens", "display panels"]
    assert aspect(nlp, "Screen")._.opinion_synonyms == ["LCD", "Display panel"]
    assert aspect(nlp, "rear display panel")._.opinion_canonical == "rear screen"
    assert opinion(nlp, "cheaper", "negative")._.opinion_synonyms == ["flimsier"]
    assert aspect(nlp, "film")._.opinion_canonical == "film"
    assert aspect(bare, "film")._.opinion_canonical == "movie"
    assert aspect(nlp, "Coach straps")._.opinion_canonical == "coach strap"


def test_settings_and_results_travel(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    text = "Windows LCDs"
    stored = DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()
    docs = [
        spacy.load(tmp_path)(text),
        pickle.loads(pickle.dumps(nlp))(text),
        *DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab),
        *nlp.pipe([text, text], n_process=2, batch_size=1),
        Doc.from_docs([nlp("See"), nlp(text)]),
    ]
    for doc in docs:
        assert (doc[-2]._.opinion_norm, doc[-1:]._.opinion_canonical) == ("windows", "screen")


@pytest.mark.parametrize("factory", ["opinion_normalizer", "opinion_synonyms"])
def test_other_languages_are_refused(factory):
    with pytest.raises(OpinionError, match="only English"):
        spacy.blank("de").add_pipe(factory)


@pytest.mark.parametrize(
    ("groups", "cause"), [([["a", ""]], "list of words"), ([["tv", "set"], ["TVs"]], "two synonym")]
)
def test_bad_groups_are_refused(groups, cause):
    with pytest.raises(OpinionError, match=cause):
        spacy.blank("en").add_pipe("opinion_synonyms", config={"groups": groups})
