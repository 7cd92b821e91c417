import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
import spacy
from conftest import as_examples, records, triplets

from spacy_opinion import OpinionError, weights
from spacy_opinion.lang.normalize import normalize
from spacy_opinion.models.hmm import OpinionHMM
from spacy_opinion.models.words import WordReader
from spacy_opinion.records.annotation import Annotation, Aspect

TEXT = "The battery life is really great but the strap isn't comfortable."


@pytest.fixture(scope="module")
def hmm():
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_hmm")
    return nlp


def test_the_bundled_weights_give_full_records(hmm):
    doc = hmm(TEXT)
    assert triplets(doc) == [
        ("battery life", "great", "positive"),
        ("strap", "comfortable", "negative"),
    ]
    great, comfortable = doc._.opinions
    assert [span.text for span in great.intensifiers] == ["really"]
    assert [span.text for span in comfortable.negations] == ["isn't"]
    assert 0 < great.confidence <= 1


def test_results_do_not_depend_on_the_batch(hmm):
    texts = ["", TEXT, " \n", "Zxqv", "Great 😀 " * 200, "Awful zoom"]
    assert [records(doc) for doc in hmm.pipe(texts)] == [records(hmm(text)) for text in texts]


def test_training_replaces_the_bundled_weights_and_survives_saving(hmm, sample_docs, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_hmm")
    examples = as_examples(nlp, sample_docs)
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    assert nlp.evaluate(examples)["triplet_f"] > 0.9
    nlp.to_disk(tmp_path)
    assert records(spacy.load(tmp_path)(TEXT)) == records(nlp(TEXT)) != records(hmm(TEXT))


def test_the_chain_computes_the_product_of_the_three_factors():
    """Against plain counting, and a sum over every well-formed tag sequence."""
    nlp = spacy.blank("en")
    texts = ["the zoom lens works", "the lens works", "zoom in the lens", "the zoom"]
    aspects = [(4, 13), (4, 8), (12, 16), (4, 8)]
    docs = [nlp(text) for text in texts]
    for token in (token for doc in docs for token in doc):
        token.tag_ = "NN" if token.text in ("zoom", "lens") else "DT"
    model = OpinionHMM()
    annotations = [Annotation([Aspect(*where, "COMPONENT")]) for where in aspects]
    loss, gold = model.fit(WordReader()(docs), annotations)
    paths = [path.tolist() for path in np.split(gold.path, gold.words.sentences[1:-1])]
    follows, can_start, can_end = model.scheme.constraints()

    def steps(doc, path):
        w_before = t_before = None
        for token, t in zip(doc, path, strict=True):
            w, s = normalize(token.text), token.tag_
            yield s, 1 / 50, [("s", t), ("s", t, w_before)]
            yield w, 1 / 20_000, [("w", t), ("w", t, s), ("w", t, s, w_before)]
            seen, allowed = (
                counts["t", t_before],
                can_start if w_before is None else follows[t_before],
            )
            p_tag = (seen[t] + 0.1) / (seen.total() + 0.1 * allowed.sum())
            yield t, p_tag * allowed[t], [("t", t_before, w_before)]
            w_before, t_before = w, t

    counts = defaultdict(Counter)
    for doc, path in zip(docs, paths, strict=True):
        for outcome, _, contexts in list(steps(doc, path)):
            for context in contexts:
                counts[context][outcome] += 1
        for t_before, t in zip([None, *path], path, strict=False):
            counts["t", t_before][t] += 1

    def joint(doc, path):
        total = float(can_end[path[-1]])
        for outcome, p, contexts in steps(doc, path):
            for seen in filter(None, (counts[context] for context in contexts)):
                p = (seen[outcome] + 6 * len(seen) * p) / (seen.total() + 6 * len(seen))
            total *= p
        return total

    tags = range(model.scheme.n_tags)
    expected = sum(
        math.log(sum(joint(doc, p) for p in product(tags, repeat=len(doc))) / joint(doc, path))
        for doc, path in zip(docs, paths, strict=True)
    )
    assert loss == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: model["word"]["bias"]["own"].update(
            weights=model["word"]["bias"]["own"]["weights"] + 1
        ),
        lambda model: model["chain"].update(slots=model["chain"]["slots"] + 10_000),
        lambda model: model["params"].update(link_features=np.zeros(3, np.float32)),
        lambda model: model.update(pos_source="elsewhere"),
        lambda model: model.pop("pos"),
    ],
)
def test_damaged_weights_are_refused(hmm, damage):
    with weights.loading("hmm", hmm.get_pipe("opinion_hmm").to_bytes(), "it") as state:
        damage(state["model"])
    with pytest.raises(OpinionError, match="corrupt"):
        spacy.blank("en").add_pipe("opinion_hmm").from_bytes(weights.dumps("hmm", state))
