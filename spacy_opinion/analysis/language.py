"""Telling the reviews that are in another language than the pipeline's."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier
from spacy.language import Language

_CHARACTERS_READ = 1000
_NATIVE_STOP_WORDS = 0.2  # of all words; English prose has half
_LEAST_PROBABILITY = 0.3
_LEAST_ODDS = 100  # against the pipeline's language; product names alone stay below
_NO_LANGUAGE = "zxx"


def find_foreign_language(text: str, nlp: Language) -> str | None:
    """The code of the text's language, if that is clearly not the pipeline's."""
    text = text[:_CHARACTERS_READ].lower()
    words, stop_words = text.split(), nlp.Defaults.stop_words
    if sum(map(stop_words.__contains__, words)) >= _NATIVE_STOP_WORDS * len(words):
        return None  # most reviews, at a tenth of the identifier's cost
    ranking = _load_identifier().rank(text)
    language, probability = ranking[0]
    own = dict(ranking).get(nlp.lang, 1.0)  # a language that it does not know is never doubted
    is_clear = probability >= max(_LEAST_PROBABILITY, _LEAST_ODDS * own)
    return language if is_clear and language != _NO_LANGUAGE else None


@cache
def _load_identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
