"""The rule baseline of Qi and Chen (section IV.A.1).

adjective+ noun+                 "a sharp bright LCD screen"
noun+ verb adverb* adjective     "the battery life is not very good"

The nouns are an aspect. The adjective is an opinion about it if the lexicon has a polarity for it,
and an adverb within three words of an opinion is an intensifier.
"""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
from vaderSentiment.vaderSentiment import BOOSTER_DICT, SentimentIntensityAnalyzer

from ..chain.jit import Array
from ..errors import OpinionError
from ..records.annotation import NEGATED, NEGATIVE, NOTHING, POSITIVE, STRENGTHENS, SWAPPED, WEAKENS
from .attributes import fold
from .found import Found
from .hashing import hash_string
from .linker import Links
from .pos_source import penn_tags
from .scheme import ASPECT, INTENSIFIER, VERDICT, Scheme, Spans
from .words import Words

_SCHEME = Scheme(
    [(ASPECT, "ASPECT"), *((VERDICT, n) for n in NEGATED), *((INTENSIFIER, n) for n in SWAPPED)]
)
_LABELS = {label.name: number for number, label in enumerate(_SCHEME.labels)}
_WORD_CLASSES = ("NN NNS NNP NNPS", "JJ JJR JJS", "VB VBD VBN VBP VBZ", "RB RBR RBS")
_REACH = 3  # words from an intensifier to its opinion
# How often each rule's records are right on the development set.
_BEFORE_NOUN_CONFIDENCE, _AFTER_VERB_CONFIDENCE = 0.53, 0.6


@cache
def default_lexicon() -> Mapping[str, str]:
    """The signs of VADER's word scores (Hutto and Gilbert 2014)."""
    scores = SentimentIntensityAnalyzer().lexicon
    words = (word for word in scores if word.isalpha() and word.islower())  # not the emoticons
    return {word: POSITIVE if scores[word] > 0 else NEGATIVE for word in words}


class OpinionRules:
    def __init__(self, lexicon: Mapping[str, str], negators: Iterable[str]) -> None:
        """`lexicon` gives words their polarities. `negators` are adverbs that do not intensify."""
        self.lexicon = _read_lexicon(lexicon)
        self._negators = set(map(fold, negators))

    def predict(self, words: Words) -> Found:
        pos, _ = penn_tags(words)
        is_noun, is_adjective, is_verb, is_adverb = (
            np.isin(pos, np.array([hash_string(tag) for tag in tags.split()], np.uint64))
            for tags in _WORD_CLASSES
        )
        adjectives = is_adjective.nonzero()[0]
        following = _next_word(words, adjectives, 1, skipping=is_adjective)
        verbs = _next_word(words, adjectives, -1, skipping=is_adverb)
        subjects = _next_word(words, verbs, -1, skipping=is_adverb)
        is_before_noun = _holds(is_noun, following)
        matched = is_before_noun | (_holds(is_verb, verbs) & _holds(is_noun, subjects))
        adjectives, is_before_noun = adjectives[matched], is_before_noun[matched]
        nouns = np.where(is_before_noun, following[matched], subjects[matched])

        opens_run = is_noun & ~_holds(is_noun, _step(words, np.arange(len(words)), -1))
        run_of = opens_run.cumsum() - 1
        run_firsts = opens_run.nonzero()[0]
        aspects = run_firsts[run_of[nouns]]  # a span goes by its first word until they are sorted
        lengths = np.ones(len(words), np.int64)
        lengths[run_firsts] = np.bincount(run_of[is_noun])

        polarities, effects = words.lexicon.table(self._describe, OpinionRules)[words.types].T
        is_polar = polarities[adjectives] != NOTHING
        verdicts = adjectives[is_polar]
        near = np.concatenate([_step(words, verdicts, n) for n in range(-_REACH, _REACH + 1)])
        adverbs = near[_holds(is_adverb, near)]
        labels = np.full(len(words), NOTHING)
        labels[aspects] = _LABELS["ASPECT"]
        labels[verdicts], labels[adverbs] = polarities[verdicts], effects[adverbs]

        firsts = (labels != NOTHING).nonzero()[0]
        links = Links(
            firsts.searchsorted(verdicts),
            firsts.searchsorted(aspects[is_polar]),
            np.where(is_before_noun[is_polar], _BEFORE_NOUN_CONFIDENCE, _AFTER_VERB_CONFIDENCE),
        )
        return Found(_SCHEME, Spans(firsts, firsts + lengths[firsts], labels[firsts]), links)

    def _describe(self, spellings: list[str]) -> Array:
        """Each word's label as an opinion and as an intensifier, or NOTHING."""
        rows = [
            (
                _LABELS[self.lexicon[word]] if word in self.lexicon else NOTHING,
                NOTHING if word in self._negators else _LABELS[_effect(word)],
            )
            for word in map(fold, spellings)
        ]
        return np.array(rows, np.int64).reshape(-1, 2)


def _effect(adverb: str) -> str:
    return WEAKENS if BOOSTER_DICT.get(adverb, 0) < 0 else STRENGTHENS


def _read_lexicon(lexicon: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(lexicon, Mapping) or not lexicon:
        raise OpinionError('A lexicon maps words to polarities, as in {"sharp": "positive"}.')
    folded: dict[str, str] = {}
    for entry, value in lexicon.items():
        word, polarity = fold(str(entry)).strip(), str(value).strip().lower()
        if polarity not in NEGATED:
            raise OpinionError(
                f"The lexicon gives {entry!r} the polarity {value!r}. Use {', '.join(NEGATED)}."
            )
        if len(word.split()) != 1:
            raise OpinionError(f"The rules match single words, and the lexicon has {entry!r}.")
        if folded.setdefault(word, polarity) != polarity:
            raise OpinionError(f"The lexicon gives {word!r} two polarities.")
    return folded


def _holds(truths: Array, positions: Array) -> Array:
    return truths[positions] & (positions != NOTHING)


def _within_sentence(words: Words, origins: Array, targets: Array) -> Array:
    sentences = words.sentence_of[origins]
    inside = (words.sentences[sentences] <= targets) & (targets < words.sentences[sentences + 1])
    return np.where(inside & (origins != NOTHING), targets, NOTHING)


def _step(words: Words, origins: Array, offset: int) -> Array:
    """The word that far from each origin in its sentence, or NOTHING."""
    return _within_sentence(words, origins, origins + offset)


def _next_word(words: Words, origins: Array, direction: int, skipping: Array) -> Array:
    """The nearest word on that side of each origin that is not skipped, or NOTHING."""
    stops = np.append((~skipping).nonzero()[0], NOTHING)
    if direction > 0:
        return _within_sentence(words, origins, stops[stops[:-1].searchsorted(origins, "right")])
    return _within_sentence(words, origins, stops[stops[:-1].searchsorted(origins) - 1])
