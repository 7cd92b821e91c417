import pytest
import spacy
from conftest import records, triplets
from spacy.tokens import Doc

from spacy_opinion import OpinionError


def make_rules(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_rules", config=config)
    return nlp


@pytest.fixture(scope="module")
def rules():
    return make_rules()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a/DT great/JJ lens/NN", [("lens", "great", "positive")]),
        (
            "nice/JJ ugly/JJ lens/NN cap/NN",
            [("lens cap", "nice", "positive"), ("lens cap", "ugly", "negative")],
        ),
        ("battery/NN life/NN is/VBZ Poor/JJ", [("battery life", "Poor", "negative")]),
        ("keys/NNS are/VBP not/RB very/RB good/JJ", [("keys", "good", "negative")]),
        ("phones/NNS have/VBP good/JJ sound/NN", [("sound", "good", "positive")]),
        ("it/PRP is/VBZ great/JJ", []),
        ("great/JJ", []),
        ("great/JJ \n\n/_SP lens/NN", []),
    ],
)
def test_the_patterns(rules, text, expected):
    pairs = [pair.split("/") for pair in text.split(" ")]
    doc = Doc(rules.vocab, words=[w for w, _ in pairs], tags=[t for _, t in pairs])
    assert triplets(rules(doc)) == expected


def test_an_adjective_without_polarity_gives_only_the_aspect(rules):
    doc = rules("It has an optical zoom.")
    assert ([span.text for span in doc._.aspects], triplets(doc)) == (["zoom"], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The lens is not very good.", [("very", "STRENGTHENS")]),
        ("The lens is slightly ugly.", [("slightly", "WEAKENS")]),
        ("It is really such a good lens.", [("really", "STRENGTHENS")]),
        ("I really think it is a good lens.", []),
    ],
)
def test_adverbs_within_three_words_intensify(rules, text, expected):
    (opinion,) = rules(text)._.opinions
    assert [(span.text, span.label_) for span in opinion.intensifiers] == expected


def test_no_pattern_crosses_into_another_doc(rules):
    texts = ["", "It is good", "lens", "is great", " ", "a good lens", "cap", ""]
    assert [records(doc) for doc in rules.pipe(texts)] == [records(rules(text)) for text in texts]


def test_a_users_lexicon_replaces_the_default_and_is_saved(tmp_path):
    text, lexicon = "A good lens with a heavy strap.", {" Heavy": "NEGATIVE"}
    expected = [("strap", "heavy", "negative")]
    assert triplets(make_rules(lexicon=lexicon)(text)) == expected

    nlp = make_rules()
    assert triplets(nlp(text)) == [("lens", "good", "positive")]
    nlp.config["initialize"]["components"]["opinion_rules"] = {"lexicon": lexicon}
    nlp.initialize()
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path), make_rules().from_bytes(nlp.to_bytes())):
        assert triplets(pipeline(text)) == expected


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [
        ({}, "maps words to polarities"),
        (["good"], "maps words to polarities"),
        ({"good": "nice"}, "polarity 'nice'"),
        ({"well made": "positive"}, "single words"),
        ({"cheap": "positive", "Cheap": "negative"}, "two polarities"),
    ],
)
def test_a_faulty_lexicon_is_named(rules, lexicon, message):
    with pytest.raises(OpinionError, match=message):
        rules.get_pipe("opinion_rules").initialize(lexicon=lexicon)


def test_the_rules_are_for_english():
    with pytest.raises(OpinionError, match="for English"):
        spacy.blank("de").add_pipe("opinion_rules")
