"""Every component in one pipeline, under any text, threads, memory zones and other plugins."""

import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from mutation import SCALE
from spacy.tokens import Doc, DocBin

from spacy_opinion import clean, get_aspects, get_opinions, render
from spacy_opinion.models import words
from spacy_opinion.models.hashing import KeyIndex

KEYS = {"en": ["opinions", "hmm", "rules"], "zh": ["opinions"]}
PHRASES = {
    "en": [
        *("The battery life is really great", "the strap isn't very comfortable", "bad screens"),
        *("Li said that the tax is unfair", "not", "no one", "but", "very", "DON'T", "sooo", "LCD"),
    ],
    "zh": [
        "屏幕非常清晰",
        "電池不太耐用",
        "李先生批评这项税收",
        "不",
        "没有",
        "但是",
        "很",
        "iPhone 5",
    ],
}
MARKS = [*" \n\r\t.!?…-()'’。，<>/&\0\x1c\x85\xa0\u2028\u200b\u200d\u202e\u0301\ufe0f\ufeff"]
MARKS += [*"İßǅﬁ²٣😍🇩𠮷", "<br>", "</b>", "&amp;", "&#0;", "&#1;", "&#xD800;", "&#32;", "&nbsp;"]


def build(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("opinion_crf")
    nlp.add_pipe("opinion_negation")
    if lang == "en":
        nlp.add_pipe("opinion_hmm", config={"key": "hmm"})
        nlp.add_pipe("opinion_rules", config={"key": "rules"})
        nlp.add_pipe("opinion_negation", "window", config={"key": "rules", "mode": "window"})
        nlp.add_pipe("opinion_normalizer", config={"keep": ["sooo"]})
        nlp.add_pipe("opinion_synonyms", config={"groups": [["strap", "lanyard"]]})
    for name in ("opinion_sentences", "opinion_polarity", "opinion_holders"):
        nlp.add_pipe(name)
    nlp.add_pipe("opinion_relevance", config={"topics": {"tax": "{tax,税收}"}})
    return nlp


def arbitrary_texts(lang, count, seed=0):
    rng = random.Random(seed)

    def any_character():
        code = rng.randrange(rng.choice([0x80, 0x800, 0x10000, 0x110000]))
        return "?" if 0xD800 <= code <= 0xDFFF else chr(code)  # spaCy refuses surrogates

    def piece():
        choices = rng.choice(PHRASES[lang]), rng.choice(MARKS), any_character()
        return rng.choice(choices) + rng.choice(["", " "])

    pieces = ([piece() for _ in range(rng.choice([1, 3, 10, 40]))] for _ in range(count))
    return ["", *MARKS, *map("".join, pieces)]


def results(doc):
    """All that a user can read, as plain data."""
    keys = KEYS[doc.lang_]
    aspects = [aspect for key in keys for aspect in get_aspects(doc, key)]
    found = {
        "opinions": [[opinion.to_dict() for opinion in get_opinions(doc, key)] for key in keys],
        "aspects": [{"text": a.text, "start": a.start_char, "end": a.end_char} for a in aspects],
        "sentences": [sentence.to_dict() for sentence in doc._.opinion_sentences],
        "subjectivity": doc._.opinion_subjectivity,
        "html": render(doc, jupyter=False),
    }
    if doc.lang_ == "en":
        spans = [*aspects, *(opinion.span for opinion in doc._.opinions), doc[:2]]
        found["synonyms"] = [(span._.opinion_canonical, span._.opinion_synonyms) for span in spans]
        found["norms"] = [token._.opinion_norm for token in doc]
    return found


def spans_in(value):
    if isinstance(value, dict) and "start" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from spans_in(item)


@pytest.fixture(scope="module", params=KEYS)
def case(request):
    """A pipeline, texts, and what each text gives alone."""
    nlp, texts = build(request.param), arbitrary_texts(request.param, 120 * SCALE)
    return nlp, texts, [results(nlp(text)) for text in texts]


def test_any_text_gives_spans_inside_it(case):
    nlp, texts, expected = case
    assert all(map(any, zip(*(found["opinions"] for found in expected), strict=True)))
    for text, found in zip(texts, expected, strict=True):
        json.dumps(found, allow_nan=False)
        for span in spans_in(found):
            assert text[span["start"] : span["end"]] == span["text"] != ""
    for doc in nlp.pipe(texts):
        for key in KEYS[nlp.lang]:
            assert get_opinions(doc[:], key) == get_opinions(doc, key)


def test_batches_and_a_reloaded_pipeline_change_nothing(case, tmp_path):
    nlp, texts, expected = case
    nlp.to_disk(tmp_path)
    assert [results(doc) for doc in spacy.load(tmp_path).pipe(texts[::-1])] == expected[::-1]
    assert [results(nlp(doc)) for doc in nlp.pipe(texts, batch_size=3)] == expected


def test_stored_docs_give_the_same_results(case):
    nlp, texts, expected = case
    data = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    stored = DocBin().from_bytes(data).get_docs(spacy.blank(nlp.lang).vocab)
    assert [results(doc) for doc in stored] == expected


def test_joined_docs_keep_their_results(case):
    nlp, texts, expected = case
    joined = Doc.from_docs(list(nlp.pipe(texts)))
    for number, key in enumerate(KEYS[nlp.lang]):
        apart = [record for found in expected for record in found["opinions"][number]]
        together = [opinion.to_dict() for opinion in get_opinions(joined, key)]
        assert [s["text"] for s in spans_in(together)] == [s["text"] for s in spans_in(apart)]


def test_threads_share_a_new_pipeline(case, monkeypatch):
    nlp, texts, expected = case
    shared, interval = build(nlp.lang), sys.getswitchinterval()
    monkeypatch.setattr(words, "MOST_CACHED_TYPES", 100)
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(lambda text: results(shared(text)), texts)) == expected
    finally:
        sys.setswitchinterval(interval)


def test_memory_zones_change_nothing_and_keep_no_strings(case):
    nlp, texts, expected = case
    nlp, sizes = build(nlp.lang), []
    for part in range(3):
        with nlp.memory_zone():
            assert [results(doc) for doc in nlp.pipe(texts[part::3])] == expected[part::3]
        sizes.append(len(nlp.vocab.strings))
    assert len(set(sizes)) == 1
    assert results(nlp(texts[-1])) == expected[-1]


def test_an_interrupted_call_does_not_spoil_later_ones(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    nlp, text = build("en"), ". ".join(PHRASES["en"])
    nlp("Fine.")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(KeyIndex, "add", interrupt)
        nlp("Some other words entirely")
    nlp(text)
    assert results(nlp(text)) == results(build("en")(text))


def test_a_huge_token_is_one_word(nlp):
    for token in ("great!lens." * 1000, "&#" + "9" * 5000 + ";"):
        doc = nlp(Doc(nlp.vocab, [token]))
        assert len(doc._.opinions) <= 1
        assert doc[:]._.opinion_synonyms == []


def test_cleaning_any_text_leads_back_to_it():
    for raw in arbitrary_texts("en", 300 * SCALE):
        cleaned, reached = clean(raw), 0
        cleaned.text.encode()  # no entity became a surrogate, which spaCy would refuse
        for at, character in enumerate(cleaned.text):
            start, end = cleaned.raw_offsets(at, at + 1)
            assert reached <= start < end <= len(raw)
            assert raw[start:end] == character or raw[start] + raw[end - 1] in ("<>", "&;")
            reached = start


def test_two_instances_of_the_word_components_add_up():
    nlp = spacy.blank("en")
    for name, kept, group in [
        ("a", "Lumens", ["tiller", "helm"]),
        ("b", "Colours", ["jib", "sail"]),
    ]:
        nlp.add_pipe("opinion_normalizer", f"norm_{name}", config={"keep": [kept]})
        nlp.add_pipe("opinion_synonyms", f"synonyms_{name}", config={"groups": [group]})
    doc = nlp("Lumens Colours straps helm sail")
    assert [token._.opinion_norm for token in doc[:3]] == ["lumens", "colours", "strap"]
    assert doc[3:]._.opinion_canonical == "tiller jib"


@pytest.mark.parametrize("place", ["first", "last"])
def test_negspacy_and_spacytextblob_work_beside_us(place):
    import negspacy.negation  # noqa: F401
    import spacytextblob.spacytextblob  # noqa: F401

    def add_others(nlp):
        for name in ["negex", "spacytextblob", "entity_ruler", "sentencizer"]:
            nlp.add_pipe(name, first=True)
        nlp.get_pipe("entity_ruler").add_patterns([{"label": "PART", "pattern": "flash"}])
        return nlp

    def theirs(doc):
        return doc._.blob.polarity, [(ent.text, ent._.negex) for ent in doc.ents]

    text = "The screen is great. There is no flash, and the strap is not comfortable."
    ours, others = build("en"), add_others(spacy.blank("en"))
    doc = others(ours(text)) if place == "first" else ours(others(text))
    assert results(doc) == results(ours(text))
    assert theirs(doc) == theirs(others(text))
    assert theirs(doc)[1] == [("flash", True)]
