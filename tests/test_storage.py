"""Opinions on Docs, and weights in pipelines, survive what spaCy users do with them."""

import json
import pickle
import struct
import subprocess
import sys

import numpy as np
import pytest
import spacy
from conftest import records, triplets
from spacy.tokens import Doc, DocBin

from spacy_opinion import OpinionError, weights

TEXTS = ["The battery life is really great.", "Sadly the strap isn't very comfortable.", "Love it!"]


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def through_json(doc):
    data = json.dumps(doc.to_json(underscore=["opinion_data_opinions"]))
    return Doc(doc.vocab).from_json(json.loads(data))


@pytest.mark.parametrize(
    "round_trip",
    [
        through_docbin,
        through_json,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        Doc.copy,
    ],
)
def test_round_trips(nlp, round_trip):
    doc = nlp(" ".join(TEXTS))
    assert records(round_trip(doc)) == records(doc) != []


def test_joined_docs(nlp):
    joined = Doc.from_docs([nlp(text) for text in ["", TEXTS[0], "", *TEXTS[1:]]])
    whole = nlp(joined.text)
    assert records(joined) == records(through_docbin(joined)) == records(whole)
    assert [a.text for a in joined._.aspects] == ["battery life", "strap"]
    assert records(nlp(joined)) == records(whole)


def test_a_slice_keeps_only_its_own_opinions(nlp):
    doc = nlp(" ".join(TEXTS))
    assert records(doc[7:15].as_doc(copy_user_data=True)) == records(nlp(TEXTS[1]))
    assert triplets(doc[3:7].as_doc(copy_user_data=True)) == [(None, "great", "positive")]
    shuffled = Doc.from_docs([span.as_doc(copy_user_data=True) for span in (doc[:7], doc[15:])])
    with pytest.raises(OpinionError, match="joined from slices"):
        _ = shuffled._.opinions


def test_retokenizing(nlp):
    doc = nlp(" ".join(TEXTS))
    before = records(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
        retokenizer.split(doc[0], ["T", "he"], heads=[(doc[0], 1), doc[1]])
    assert records(doc) == before
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert triplets(doc)[0] == ("The battery life", "great", "positive")


def test_results_inside_a_memory_zone(nlp):
    for _ in range(2):
        with nlp.memory_zone():
            assert triplets(nlp("The Zorblatt lens is great."))[0][1:] == ("great", "positive")
    assert nlp(TEXTS[0])._.aspects[0].label_ == "FEATURE"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_several_processes(nlp, tmp_path, method):
    script = tmp_path / "script.py"
    script.write_text(f"""
import json, multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    nlp.add_pipe("opinion_negation")
    docs = nlp.pipe({TEXTS!r}, n_process=2, batch_size=1)
    print(json.dumps([[o.to_dict() for o in doc._.opinions] for doc in docs]))
""")
    output = subprocess.check_output([sys.executable, script], timeout=200)
    assert json.loads(output) == [records(nlp(text)) for text in TEXTS]


def test_an_unprocessed_doc_says_so(nlp):
    for doc in (nlp.make_doc(TEXTS[0]), *DocBin(docs=[nlp(TEXTS[0])]).get_docs(nlp.vocab)):
        for read in (lambda d: d._.opinions, lambda d: d._.aspects, lambda d: d[:2]._.opinions):
            with pytest.raises(OpinionError, match="No opinion component has processed"):
                read(doc)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A pipeline that was saved before its first call."""
    nlp, path = spacy.blank("en"), tmp_path_factory.mktemp("saved")
    nlp.add_pipe("opinion_crf")
    nlp.to_disk(path)
    return path


def test_saved_pipelines_carry_their_weights(nlp, saved, monkeypatch):
    expected = records(nlp(TEXTS[1]))
    monkeypatch.delattr(weights, "read_bundled")
    from_bytes = spacy.blank("en")
    from_bytes.add_pipe("opinion_crf")
    for copy in (
        spacy.load(saved),
        from_bytes.from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert records(copy(TEXTS[1])) == expected


def with_short_array(data):
    with weights.loading("crf", data, "test") as state:
        state["model"]["params"]["tag_bias"] = np.zeros(3, "f")
        return weights.dumps("crf", state)


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda data: b"", "corrupt"),
        (lambda data: pickle.dumps({}), "not a spacy-opinion weight file"),
        (lambda data: data[:-10], "corrupt"),
        (lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:], "checksum"),
        (lambda data: data[:8] + struct.pack("<I", 2) + data[12:], "version 2, newer.*Upgrade"),
        (lambda data: weights.dumps("hmm", {}), "holds hmm weights"),
        (with_short_array, "corrupt.*tag_bias"),
    ],
)
def test_damaged_weights(saved, tmp_path, damage, message):
    (tmp_path / "model.weights").write_bytes(
        damage((saved / "opinion_crf/model.weights").read_bytes())
    )
    with pytest.raises(OpinionError, match=message):
        spacy.blank("en").add_pipe("opinion_crf").from_disk(tmp_path)
