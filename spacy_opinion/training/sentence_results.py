"""Trains and scores every variant of the sentence components that Meng and Wang's tables need."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpora import docbin
from ..corpora.reader import read_docs
from ..errors import OpinionError
from ..records import sentence_store
from ..records.sentence_labels import AUTHOR, Labels
from ..records.source import judged_topic
from ..scoring.sentences import FIELDS, Scores, score_sentences
from .relevance import score_drafts

Settings = Mapping[str, Mapping[str, Any]]  # a config for each factory
Results = dict[str, dict[str, Scores]]  # by test set, such as "zh/test_hant", and by variant

BUNDLED, DRAFTS, FOLDS = "Bundled", "Drafted patterns", "folds"
_N_FOLDS = 5
_FACTORIES = ("opinion_sentences", "opinion_polarity", "opinion_holders")
_DEFAULTS: Settings = {factory: {} for factory in _FACTORIES}
_PAPER: Settings = {factory: {"features": "paper"} for factory in _FACTORIES}

METHODS = {
    f"{title}, {features} features": {"method": method, "context": context, "features": features}
    for features in ("paper", "extended")
    for title, method, context in (
        ("Maximum entropy without context", "maxent", False),
        ("Maximum entropy", "maxent", True),
        ("Word CRF", "word_crf", True),
        ("Sentence CRF", "sentence_crf", True),
    )
}
# Whole pipelines, and the parts of the corpus that they learn from.
PIPELINES: dict[str, tuple[Settings, tuple[str, ...]]] = {
    "Paper's method": (
        {**_PAPER, "opinion_sentences": {"features": "paper", "method": "maxent"}},
        ("train",),
    ),
    "Default": (_DEFAULTS, ("train",)),
    "Default, with the model-written news": (_DEFAULTS, ("train", "written")),
}
_OWN_SPLIT = "Default, on its training split"
_AUTHORS_VIEWS = "Bundled, counting only the author's views"  # to NewsSD a quotation is objective
_TESTS = {"en": ("test",), "zh": ("test", "test_hant")}
_OTHER_CORPORA = {"en": "newssd", "zh": "nlpcc"}


def measure_all(corpus: Path, report: Callable[[str], None]) -> Results:
    """`corpus` is the folder that `prepare-news` fills."""
    parts = {lang: _read_parts(corpus, lang) for lang in _TESTS}
    results: Results = {}
    for lang, docs in parts.items():
        for test, variant, scores in _measure(lang, docs):
            results.setdefault(f"{lang}/{test}", {})[variant] = scores
            report(f"{lang}/{test}: {variant}")
    return results


def cross_validate(lang: str, settings: Settings, gold: Sequence[Doc]) -> Scores:
    """Scores of all folds' predictions together. A topic's documents stay in one fold."""
    topics = [judged_topic(doc) or number for number, doc in enumerate(gold)]
    fold_of = {topic: number % _N_FOLDS for number, topic in enumerate(dict.fromkeys(topics))}
    if len(fold_of) < 2:
        raise OpinionError("Cross-validation needs documents on at least two topics.")
    examples = []
    for fold in sorted({*fold_of.values()}):
        seen = [doc for doc, topic in zip(gold, topics, strict=True) if fold_of[topic] != fold]
        held = [doc for doc, topic in zip(gold, topics, strict=True) if fold_of[topic] == fold]
        examples += _predict(_train(lang, settings, seen), held)
    return score_sentences(examples, fields=FIELDS)


def _read_parts(corpus: Path, lang: str) -> dict[str, list[Doc]]:
    other, nlp = _OTHER_CORPORA[lang], spacy.blank(lang)
    names = ("train", "written", *_TESTS[lang], f"{other}_train", f"{other}_test")
    return {name: list(read_docs(corpus / lang / f"{name}{docbin.SUFFIX}", nlp)) for name in names}


def _measure(lang: str, docs: Mapping[str, list[Doc]]) -> Iterable[tuple[str, str, Scores]]:
    def score(variant: str, nlp: Language, *tests: str) -> Iterable[tuple[str, str, Scores]]:
        for test in tests:
            yield test, variant, score_sentences(_predict(nlp, docs[test]), fields=FIELDS)

    tests, other = _TESTS[lang], _OTHER_CORPORA[lang]
    for variant, config in METHODS.items():
        settings = {"opinion_sentences": config}
        yield from score(variant, _train(lang, settings, docs["train"]), *tests)
        yield FOLDS, variant, cross_validate(lang, settings, docs["train"])
    for variant, (pipeline, names) in PIPELINES.items():
        gold = [doc for name in names for doc in docs[name]]
        yield from score(variant, _train(lang, pipeline, gold), *tests)
    bundled = _assemble(lang, _DEFAULTS)
    yield from score(BUNDLED, bundled, *tests, f"{other}_test")
    if other == "newssd":
        examples = map(_keep_authors_views, _predict(bundled, docs["newssd_test"]))
        yield "newssd_test", _AUTHORS_VIEWS, score_sentences(examples, fields=FIELDS)
    labelled = _DEFAULTS if other == "nlpcc" else {"opinion_sentences": {}}
    yield from score(_OWN_SPLIT, _train(lang, labelled, docs[f"{other}_train"]), f"{other}_test")
    for test in tests:
        yield test, DRAFTS, score_drafts(docs[test], spacy.blank(lang))


def _keep_authors_views(example: Example) -> Example:
    sentences = [
        sentence._replace(passes=[Labels(sentence.labels.holder_source == AUTHOR)])
        for sentence in sentence_store.read(example.predicted)
    ]
    sentence_store.write(example.predicted, sentences)
    return example


def _assemble(lang: str, settings: Settings) -> Language:
    nlp = spacy.blank(lang)
    for factory, config in settings.items():
        nlp.add_pipe(factory, config=dict(config))
    return nlp


def _train(lang: str, settings: Settings, gold: Sequence[Doc]) -> Language:
    nlp = _assemble(lang, settings)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
    nlp.initialize(lambda: examples)
    nlp.update(examples)
    return nlp


def _predict(nlp: Language, gold: Sequence[Doc]) -> list[Example]:
    return list(map(Example, nlp.pipe(doc.text for doc in gold), gold))
