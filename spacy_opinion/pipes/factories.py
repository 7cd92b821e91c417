"""Every factory. spaCy imports this for any pipeline, so components load only when made."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe

from ..records.store import DEFAULT_KEY
from . import word_extensions  # noqa: F401  (Docs read from a DocBin need its extensions too)

_TAGGER_CONFIG = {
    "key": DEFAULT_KEY,
    "negation": "scope",
    "scorer": {"@scorers": "spacy_opinion.Scorer.v1"},
}
_TAGGER_META: dict[str, Any] = {
    "assigns": ["doc._.opinions", "doc._.aspects"],
    "default_score_weights": {
        "triplet_f": 1.0,
        "triplet_p": 0.0,
        "triplet_r": 0.0,
        "aspect_f": 0.0,
        "opinion_f": 0.0,
        "intensifier_f": 0.0,
        "opinions_per_type": None,
    },
}


@Language.factory(
    "opinion_crf",
    default_config={**_TAGGER_CONFIG, "model": None, "min_confidence": 0.0},
    **_TAGGER_META,
)
def make_crf(
    nlp: Language,
    name: str,
    model: Any,
    key: str,
    negation: str | None,
    min_confidence: float,
    scorer: Callable | None,
) -> Pipe:
    from ..models.opinion_crf import OpinionCRF
    from .trained import TrainedTagger

    return TrainedTagger(
        nlp,
        name,
        model or OpinionCRF(),
        bundled=model is None,
        key=key,
        negation=negation,
        min_confidence=min_confidence,
        scorer=scorer,
    )


@Language.factory(
    "opinion_hmm", default_config={**_TAGGER_CONFIG, "min_confidence": 0.0}, **_TAGGER_META
)
def make_hmm(
    nlp: Language,
    name: str,
    key: str,
    negation: str | None,
    min_confidence: float,
    scorer: Callable | None,
) -> Pipe:
    from ..models.hmm import OpinionHMM
    from .trained import TrainedTagger

    return TrainedTagger(
        nlp,
        name,
        OpinionHMM(),
        bundled=True,
        key=key,
        negation=negation,
        min_confidence=min_confidence,
        scorer=scorer,
    )


@Language.factory(
    "opinion_rules", default_config={**_TAGGER_CONFIG, "lexicon": None}, **_TAGGER_META
)
def make_rules(
    nlp: Language,
    name: str,
    lexicon: dict[str, str] | None,
    key: str,
    negation: str | None,
    scorer: Callable | None,
) -> Pipe:
    from .rules import RuleTagger

    return RuleTagger(
        nlp, name, lexicon, key=key, negation=negation, min_confidence=0.0, scorer=scorer
    )


@Language.factory(
    "opinion_negation",
    default_config={"mode": "scope", "cues": None, "key": DEFAULT_KEY},
    requires=["doc._.opinions"],
    assigns=["doc._.opinions"],
)
def make_negation(
    nlp: Language, name: str, mode: str, cues: dict[str, list[str]] | None, key: str
) -> Pipe:
    from .negation import NegationPipe

    return NegationPipe(nlp, name, mode=mode, cues=cues, key=key)


@Language.factory(
    "opinion_normalizer", default_config={"keep": []}, assigns=["token._.opinion_norm"]
)
def make_normalizer(nlp: Language, name: str, keep: list[str]) -> Pipe:
    from .normalizer import Normalizer

    return Normalizer(nlp, name, keep=keep)


@Language.factory(
    "opinion_synonyms",
    default_config={"groups": []},
    assigns=["span._.opinion_synonyms", "span._.opinion_canonical"],
)
def make_synonyms(nlp: Language, name: str, groups: list[list[str]]) -> Pipe:
    from .synonyms import Synonyms

    return Synonyms(nlp, name, groups=groups)


_SENTENCE_SCORER = {"@scorers": "spacy_opinion.SentenceScorer.v1"}
_SUBTASK_CONFIG = {"features": "extended", "scorer": _SENTENCE_SCORER}


@Language.factory(
    "opinion_sentences",
    default_config={**_SUBTASK_CONFIG, "method": "sentence_crf", "context": True},
    assigns=["doc._.opinion_sentences", "doc._.opinion_subjectivity"],
    default_score_weights={"opinionated_f": 1.0, "opinionated_p": 0.0, "opinionated_r": 0.0},
)
def make_sentences(
    nlp: Language, name: str, method: str, features: str, context: bool, scorer: Callable | None
) -> Pipe:
    from ..models.opinionated import Opinionated
    from .sentences import SentencePipe

    return SentencePipe(nlp, name, Opinionated(method, features, context), scorer=scorer)


@Language.factory(
    "opinion_polarity",
    default_config=_SUBTASK_CONFIG,
    assigns=["doc._.opinion_sentences"],
    default_score_weights={"polarity_macro_f": 1.0},
)
def make_polarity(nlp: Language, name: str, features: str, scorer: Callable | None) -> Pipe:
    from ..models.polarity import Polarity
    from .sentences import SentencePipe

    return SentencePipe(nlp, name, Polarity(features), scorer=scorer)


@Language.factory(
    "opinion_holders",
    default_config=_SUBTASK_CONFIG,
    assigns=["doc._.opinion_sentences"],
    default_score_weights={"holder_f": 0.5, "target_f": 0.5},
)
def make_holders(nlp: Language, name: str, features: str, scorer: Callable | None) -> Pipe:
    from ..models.holders import Holders
    from .sentences import SentencePipe

    return SentencePipe(nlp, name, Holders(features), scorer=scorer)


@Language.factory(
    "opinion_relevance",
    default_config={"topics": {}},
    assigns=["doc._.opinion_sentences"],
    default_score_weights={"relevance_macro_f": 1.0},
)
def make_relevance(nlp: Language, name: str, topics: dict[str, str | list[str]] | str) -> Pipe:
    from .relevance import Relevance

    return Relevance(nlp, name, topics=topics)
