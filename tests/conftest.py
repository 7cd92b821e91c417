from pathlib import Path

import pytest
import spacy
from spacy.training import Example

from spacy_opinion.corpora.reader import read_docs

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    """The bundled model on a blank pipeline. Tests must leave it as it is."""
    nlp = spacy.blank("en")
    nlp.add_pipe("opinion_crf")
    return nlp


@pytest.fixture(scope="session")
def sample_docs():
    return list(read_docs(sorted((ROOT / "assets" / "sample").glob("*.txt")), spacy.blank("en")))


def as_examples(nlp, gold_docs):
    return [Example(nlp.make_doc(doc.text), doc) for doc in gold_docs]


def records(doc):
    return [opinion.to_dict() for opinion in doc._.opinions]


def triplets(text):
    return [(o.aspect and o.aspect.text, o.span.text, o.polarity) for o in text._.opinions]
