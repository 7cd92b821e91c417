"""Drafting a topic's patterns from its description and some unlabelled documents.

The description gives keywords, and the keywords find the documents on the topic. News puts the
event first and its background last, so the words to add are those of these documents' early
sentences, of their quotations and of their sentences with keywords, if other documents seldom
have them.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from spacy.language import Language
from spacy.util import minibatch

from ..errors import OpinionError
from ..lang.inflection import find_lemmas
from ..lang.patterns import LONGEST_WORD
from ..lang.zh import dictionary_tag, split_words
from ..models.sentences import SentenceReader, sentence_offsets
from ..models.topics import TopicMatcher, split_symbols

# Chosen on the training splits of the news files.
_MOST_ADDED = 10
_ON_TOPIC = 0.7  # of the best document's weight of keywords
_RARE_KEYWORD, _RARE_WORD = 0.02, 0.01  # the share of other documents' sentences that may have it
_FOR_LEAD, _FOR_QUOTATION, _FOR_BACKGROUND = 0.5, 0.3, -0.4
_FOR_KEYWORD, _FOR_CHARACTERS = 0.2, 0.8  # in English and in Chinese

_BACKGROUND = {
    "en": ["last year", "years ago", "earlier this year", "previously"],
    "zh": ["此前", "去年", "年前", "早在", "曾经", "曾在", "曾于"],
}
_YEAR = {"en": re.compile(r"\b(?:19|20)\d\d\b"), "zh": re.compile(r"(?:19|20)\d\d年")}
_IN_ANY_NEWS = re.compile(
    r"say|tell|add|accord|report|statement|spokes\w+|percent|year|week|day|time|people|new|mrs?"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|表示|记者|报道|认为|指出|消息|进行|相关|情况"
)
_ENGLISH_WORD = re.compile(r"(?:[A-Z]\.){2,}|\b[^\W\d_]\w+\b(?!['’]t\b)")
_FUNCTION_TAGS = tuple("cdfmpqrtu")  # jieba's, by first letter


class Draft(NamedTuple):
    patterns: list[str]
    read: int  # distinct documents
    on_topic: int


class _Sentence(NamedTuple):
    text: str
    words: frozenset[str]


class Drafter:
    """Reads the documents once, for any number of topics."""

    def __init__(self, nlp: Language, texts: Iterable[str]) -> None:
        self._lang, self._stop_words = str(nlp.lang), nlp.Defaults.stop_words
        if self._lang not in _BACKGROUND:
            raise OpinionError(f"Topics are drafted in en or zh, not in {self._lang!r}.")
        self._spellings: dict[str, str] = {}  # of each word, as it first came
        self._documents: list[list[_Sentence]] = []
        read_sentences = SentenceReader(self._lang)
        for docs in minibatch(map(nlp.make_doc, dict.fromkeys(texts)), 32):
            for doc, bounds in zip(docs, sentence_offsets(read_sentences(docs)), strict=True):
                text = doc.text
                self._documents.append([self._read(text[start:end]) for start, end in bounds])
        self._counts = _count_words(s for document in self._documents for s in document)

    def draft(self, description: str) -> Draft:
        keywords = dict(self._find_words(description))
        if not keywords:
            raise OpinionError(f"The description {description!r} has no keyword. Say more.")
        find = TopicMatcher({key: [_as_set([keywords[key]])] for key in keywords}, self._lang)
        on_topic = _choose_documents(self._documents, find)
        sentences = [sentence for document in on_topic for sentence in document]
        inside = _count_words(sentences)
        others = max(sum(map(len, self._documents)) - len(sentences), 1)

        def is_rare(word: str, share: float) -> bool:
            return self._counts[word] - inside[word] <= share * others

        def likeness(text: str) -> float:
            """Chinese shortens and recombines words, so its characters say more than keywords."""
            if self._lang == "en":
                return _FOR_KEYWORD * min(len(find(text)), 3)
            wanted = set(filter(str.isalnum, split_symbols(description, "zh")))
            return _FOR_CHARACTERS * len(wanted & set(split_symbols(text, "zh"))) / len(wanted)

        years = {year for s in sentences for year in _YEAR[self._lang].findall(s.text)}
        cues = [*_BACKGROUND[self._lang], *sorted(years)]
        described = TopicMatcher({cue: [_as_set([cue])] for cue in cues}, self._lang)(description)
        background = _as_set(cue for cue in cues if cue not in described)
        weights = _weigh_words(on_topic, likeness, TopicMatcher({"": [background]}, self._lang))
        added = [
            self._spellings[word]
            for word in sorted(weights, key=lambda word: (-weights[word], word))
            if weights[word] > 0 and is_rare(word, _RARE_WORD) and not _IN_ANY_NEWS.fullmatch(word)
            if not find(self._spellings[word])
        ]
        named = list(keywords.values())
        rare = [
            keywords[key]
            for key in keywords
            if is_rare(key, _RARE_KEYWORD) and not _IN_ANY_NEWS.fullmatch(key)
        ]
        alone, half = rare + added[:_MOST_ADDED], len(named) // 2
        together = "*".join(_as_set(words) for words in (named[:half], named[half:]) if words)
        patterns = [together, f"{_as_set(alone)}~{background}"] if alone else [together]
        return Draft(patterns, len(self._documents), len(on_topic))

    def _read(self, text: str) -> _Sentence:
        found = dict(self._find_words(text))
        for word in found.keys() - self._spellings.keys():
            self._spellings[word] = found[word]
        return _Sentence(text, frozenset(found))

    def _find_words(self, text: str) -> Iterator[tuple[str, str]]:
        """Each content word's base form, and its spelling."""
        if self._lang == "en":
            words = [(_base_form(word.lower()), word) for word in _ENGLISH_WORD.findall(text)]
        else:
            pieces = split_words(text)
            words = [
                (piece.lower(), text[end - len(piece) : end])
                for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True)
                if piece.isalnum() and not piece.isdigit()
                if not dictionary_tag(piece).startswith(_FUNCTION_TAGS)
            ]
        for base, spelling in words:
            if 1 < len(spelling) <= LONGEST_WORD and self._stop_words.isdisjoint(
                (base, spelling.lower())
            ):
                yield base, spelling


@lru_cache(100_000)
def _base_form(word: str) -> str:
    lemmas = [lemma for found in find_lemmas(word).values() for lemma in found]
    return min(lemmas, key=lambda lemma: (len(lemma), lemma), default=word)


def _count_words(sentences: Iterable[_Sentence]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in sentence.words)


def _choose_documents(
    documents: Sequence[list[_Sentence]], find: TopicMatcher
) -> list[list[_Sentence]]:
    """Those with most of the keywords, each weighted by its inverse document frequency."""
    found = [
        {key for sentence in document for key in find(sentence.text)} for document in documents
    ]
    counts = Counter(key for keys in found for key in keys)
    weights = [
        math.fsum(math.log((len(documents) + 1) / (counts[key] + 0.5)) for key in keys)
        for keys in found
    ]
    least = _ON_TOPIC * max(weights, default=0)
    return [
        each for each, weight in zip(documents, weights, strict=True) if weight and weight >= least
    ]


def _weigh_words(
    documents: Iterable[list[_Sentence]],
    likeness: Callable[[str], float],
    is_background: TopicMatcher,
) -> dict[str, float]:
    """For each word, the signs that its sentences tell of the event, less the signs against."""
    weights: dict[str, float] = {}
    for document in documents:
        for place, (text, words) in enumerate(document):
            weight = (
                _FOR_LEAD
                - place / len(document)
                + likeness(text)
                + _FOR_QUOTATION * any(mark in text for mark in '"“「')
                + _FOR_BACKGROUND * bool(is_background(text))
            )
            for word in words:
                weights[word] = weights.get(word, 0) + weight
    return weights


def _as_set(words: Iterable[str]) -> str:
    return "{" + ",".join(words) + "}"
