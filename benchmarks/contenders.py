"""Everything that speed.py times: our components and their peers, each as a function of texts."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy_crfsuite import CRFExtractor
from spacy_crfsuite.tokenizer import SpacyTokenizer
from spacy_crfsuite.train import gold_example_to_crf_tokens
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from spacy_opinion.corpora.reader import read_docs
from spacy_opinion.records import store

SAMPLE = sorted(Path("assets/sample").glob("*.txt"))
TOPICS = {"service": "{staff, service} * {rude, slow, friendly}", "tax": "{tax, budget}"}

# Texts, and whether to take them in batches -> results, made as they are asked for.
Run = Callable[[list[str], bool], Iterable[object]]


def vader() -> Run:
    analyzer = SentimentIntensityAnalyzer()
    return lambda texts, _: map(analyzer.polarity_scores, texts)


def pipeline(nlp: Language, read: Callable[[Doc], object] = len) -> Run:
    return lambda texts, batched: map(read, nlp.pipe(texts) if batched else map(nlp, texts))


def opinions(doc: Doc) -> object:
    return doc._.opinions


def names(doc: Doc) -> object:
    return [aspect._.opinion_canonical for aspect in doc._.aspects]


def norms(doc: Doc) -> object:
    return [token._.opinion_norm for token in doc]


def sentences(doc: Doc) -> object:
    return doc._.opinion_sentences


def components(read: Callable[[Doc], object], *factories: str, **config: object) -> Run:
    nlp = spacy.blank("en")
    for factory in factories:
        nlp.add_pipe(factory, config=config)
    return pipeline(nlp, read)


def trained(path: Path) -> Run:
    return pipeline(spacy.load(path), opinions)


def spacy_crfsuite() -> Run:
    nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    extractor, tokenizer = _extractor(), SpacyTokenizer(nlp)

    def extract(doc: Doc) -> object:  # its own component crashes on overlapping entities
        example = {"doc": doc, "text": doc.text}
        tokenizer.tokenize(example, attribute="doc")
        return extractor.process(example)

    return pipeline(nlp, extract)


def python_crfsuite() -> Run:
    tagger = _tagger()
    return pipeline(spacy.blank("en"), lambda doc: tagger.tag(_features(doc)))


@cache
def _extractor() -> CRFExtractor:
    """With its default features. Both CRFsuite peers learn our span types from the sample."""
    tokenizer = SpacyTokenizer(spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"]))
    examples = [
        {"text": doc.text, "entities": [{"start": a, "end": b, "entity": e} for a, b, e in spans]}
        for doc, spans in _labelled()
    ]
    return CRFExtractor().train([gold_example_to_crf_tokens(e, tokenizer) for e in examples])


@cache
def _tagger() -> pycrfsuite.Tagger:
    trainer = pycrfsuite.Trainer(params={"max_iterations": 30}, verbose=False)
    for doc, spans in _labelled():
        trainer.append(_features(doc), spacy.training.offsets_to_biluo_tags(doc, spans))
    tagger = pycrfsuite.Tagger()
    with TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger.open(f"{folder}/model")
    return tagger


def _labelled() -> Iterator[tuple[Doc, list[tuple[int, int, str]]]]:
    for doc in read_docs(SAMPLE, spacy.blank("en")):
        yield doc, [span[:3] for span in store.read_as_spans(doc).entities()]


def _features(doc: Doc) -> list[list[str]]:
    words = ["", *(token.lower_ for token in doc), ""]
    windows = zip(words, words[1:], words[2:], strict=False)
    return [[f"-{a}", f"={b}", f"+{c}", f"~{b[-3:]}"] for a, b, c in windows]


LOADERS: dict[str, Callable[[], Run]] = {
    "VADER": vader,
    "tokenizer": partial(components, len),
    **{
        f"opinion_{n}": partial(components, opinions, f"opinion_{n}")
        for n in ("crf", "hmm", "rules")
    },
    "opinion_crf, opinion_negation": partial(
        components, opinions, "opinion_crf", "opinion_negation"
    ),
    "opinion_crf, opinion_synonyms": partial(components, names, "opinion_crf", "opinion_synonyms"),
    "opinion_normalizer": partial(components, norms, "opinion_normalizer"),
    **{
        name: partial(components, sentences, name)
        for name in ("opinion_sentences", "opinion_polarity", "opinion_holders")
    },
    "opinion_relevance": partial(components, sentences, "opinion_relevance", topics=TOPICS),
}
SLOW_LOADERS: dict[str, Callable[[], Run]] = {
    "python-crfsuite": python_crfsuite,
    "spacy-crfsuite": spacy_crfsuite,
    "en_core_web_sm": lambda: pipeline(spacy.load("en_core_web_sm")),
}
