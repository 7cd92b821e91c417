"""Sentences are in the inline form, where "!" marks the opinions that should be reversed."""

import pytest
import spacy
from conftest import records

from spacy_opinion import OpinionError
from spacy_opinion.corpora import inline
from spacy_opinion.corpora.gold import Notes, make_gold_doc


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_negation", config=config)
    return nlp


SCOPE, WINDOW = pipeline(), pipeline(mode="window")


def negate(nlp, line):
    """The opinions, after the pipe has been given every one of them the wrong way round."""
    record = inline.parse(line, {})
    verdicts = [v._replace(negated=not v.negated) for v in record.annotation.verdicts]
    wrong = record._replace(annotation=record.annotation._replace(verdicts=verdicts))
    opinions = nlp(make_gold_doc(nlp, wrong, Notes()))._.opinions
    assert [o.polarity for o in opinions] == [v.polarity for v in record.annotation.verdicts]
    return opinions


@pytest.mark.parametrize(
    "line",
    [
        "The lid is not [tight|P!].",
        "The lid doesn’t [fit|Pi!].",
        "the lid doesnt [fit|Pi!]",
        "THE LID DOESN'T [FIT|Pi!]",
        "No one [enjoyed|P!] the show.",
        "It never [jams|Ni!] or [leaks|Ni!].",
        "Neither [fast|P!] nor [cheap|P!].",
        "I don't think I would ever [recommend|P!] it.",
        "It isn't [cheap|P!], but it is [sturdy|P].",
        "No [rattles|N!], [lovely|P] finish.",
        "No [trouble|N!] with this [lovely|P] oven.",
        "It is not only [quiet|P] but [quick|P].",
        "It is no doubt the [best|P].",
        "You [can't go wrong|P] with this [fine|P] pan.",
        "It did not arrive. [Awful|N].",
        "I could not find a reason in the whole leaflet for the [bad|N] smell.",
        "The soup was not [okay|U!].",
        "The oven isn't just [quiet|P], it is [quick|P].",
        "I wouldnt hesitate to [recommend|P] it.",
        "I haven't yet had [trouble|N!].",
        "No timer - [lovely|P] finish",
        "It is not heavy-[duty|P!].",
        "no timer\n[lovely|P] finish",
        "It has been on my counter for a good many weeks now and is not\n[quiet|P!].",
        "It opens without any [fuss|N!].",
        "Loaves without yeast are [lovely|P].",
        "I can't [recommend|P] this little oven enough.",
        "I can't [recommend|P!] this little oven.",
        "I have never owned a [better|P] oven.",
        "It is <b>not</b> [quiet|P!].",
        "It isn&#39;t [quiet|P!].",
        "It did not arrive<br/>[awful|N]",
        "It did not arrive!I am [furious|N]",
    ],
)
def test_scope_mode(line):
    negate(SCOPE, line)


@pytest.mark.parametrize(
    "line",
    [
        "not one two three four [good|P!]",
        "not one, two, three, four [good|P!]",
        "not one two three four five [good|P]",
        "It is not never [good|P].",
        "It is not only [quiet|P!].",
        "No [rattles|N!], [lovely|P!] finish.",
    ],
)
def test_window_mode_counts_five_words(line):
    negate(WINDOW, line)


def test_only_window_mode_swaps_an_intensifier_and_it_can_be_undone():
    line = "It is not [very|S] [good|P!]."
    [swapped] = negate(WINDOW, line)
    assert [span.label_ for span in swapped.intensifiers] == ["WEAKENS"]
    [restored] = SCOPE(swapped.span.doc)._.opinions
    assert [span.label_ for span in restored.intensifiers] == ["STRENGTHENS"]
    assert [span.text for span in restored.negations] == ["not"]


def test_scores_are_ordered_as_the_phrases_are_meant():
    phrases = ["[very|S] [bad|N]", "[bad|N]", "not [very|S] [good|P!]", "[okay|U]"]
    phrases += ["[fairly|W] [good|P]", "[good|P]", "[very|S] [good|P]", "[so|S] [very|S] [good|P]"]
    scores = [negate(SCOPE, phrase)[0].score for phrase in phrases]
    assert scores == sorted(set(scores)) and scores[0] >= -1 and scores[-1] <= 1
    for harsh in (
        "[really|S] not [good|P!]",
        "not [good|P!] [at all|S]",
        "not [at all|S] [good|P!]",
    ):
        assert negate(SCOPE, harsh)[0].score < scores[1]


def test_merged_tokens_change_neither_scores_nor_negation():
    [before] = negate(SCOPE, "Not a [very|S] [good|P!] oven.")
    doc = before.span.doc
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:5])
    assert doc._.opinions[0].score == SCOPE(doc)._.opinions[0].score == before.score == -0.25


def test_it_warns_when_it_comes_before_the_tagger():
    with pytest.warns(UserWarning, match="after the tagger"):
        SCOPE("Not good.")


def test_it_never_flips_twice(nlp, sample_docs):
    for doc in nlp.pipe(doc.text for doc in sample_docs):
        before = records(doc)
        assert records(SCOPE(SCOPE(doc))) == before


def test_cues_can_be_replaced():
    custom = pipeline(cues={"negators": ["less than"]})
    [opinion] = negate(custom, "It is less than [ideal|P!].")
    assert [span.text for span in opinion.negations] == ["less than"]
    negate(custom, "It is not [ideal|P].")


@pytest.mark.parametrize(
    "lang, config, message",
    [
        ("en", {"mode": "clause"}, "'scope' or 'window'"),
        ("en", {"cues": {"negatives": ["no"]}}, "negatives"),
        ("de", {}, "No negation cues are bundled for the language 'de'"),
    ],
)
def test_bad_settings(lang, config, message):
    with pytest.raises(OpinionError, match=message):
        spacy.blank(lang).add_pipe("opinion_negation", config=config)
