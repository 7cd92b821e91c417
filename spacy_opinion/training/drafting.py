"""Drafting a topic's patterns from its description and some unlabelled documents.

The description gives keywords, and the keywords find the documents on the topic. News puts the
event first and its background last, so the words to add are those of these documents' early
sentences, of their quotations and of their sentences with keywords, if other documents seldom
have them.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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

# Chosen on the training splits of the news files, and on the model-written news.
_MOST_ADDED = 15
_MATCHED = 0.05  # of its weight
_ON_TOPIC = 0.7  # of the best document's weight of keywords
_RARE_KEYWORD, _RARE_WORD = 0.01, 0.002  # the most of other documents' sentences with it
_FOR_LEAD, _FOR_QUOTATION, _FOR_BACKGROUND = 0.6, 0.3, -0.4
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
        """One pattern wants keywords from both halves of the description. The other wants any
        telling word, in a sentence that does not look back."""
        keywords = dict(self._find_words(description))
        if not keywords:
            raise OpinionError(f"The description {description!r} has no keyword. Say more.")
        find_keywords = self._make_finder(keywords.values())
        documents = _choose_documents(self._documents, find_keywords)
        sentences = [sentence for document in documents for sentence in document]
        inside = _count_words(sentences)
        others = sum(map(len, self._documents)) - len(sentences)

        def is_telling(word: str, share: float) -> bool:
            is_rare = self._counts[word] - inside[word] <= share * others
            return is_rare and not _IN_ANY_NEWS.fullmatch(word)

        years = {year for text, _ in sentences for year in _YEAR[self._lang].findall(text)}
        cues = [*_BACKGROUND[self._lang], *sorted(years)]
        described = self._make_finder(cues)(description)
        cues = [cue for cue in cues if cue not in described]

        alone = [keywords[word] for word in keywords if is_telling(word, _RARE_KEYWORD)]
        weights = list(self._weigh(documents, description, find_keywords, self._make_finder(cues)))
        places: dict[str, list[int]] = {}
        for place, sentence in enumerate(sentences):
            for word in sentence.words:
                places.setdefault(word, []).append(place)
        candidates = {
            self._spellings[word]: places[word]
            for word in places
            if is_telling(word, _RARE_WORD) and not find_keywords(self._spellings[word])
        }
        is_matched = self._make_finder(alone)
        matched = {place for place, (text, _) in enumerate(sentences) if is_matched(text)}
        alone += _choose_words(candidates, weights, matched)

        named, half = list(keywords.values()), len(keywords) // 2
        together = "*".join(_as_set(words) for words in (named[:half], named[half:]) if words)
        patterns = [together, f"{_as_set(alone)}~{_as_set(cues)}"] if alone and cues else [together]
        return Draft(patterns, len(self._documents), len(documents))

    def _make_finder(self, words: Iterable[str]) -> TopicMatcher:
        return TopicMatcher({word: [_as_set([word])] for word in words}, self._lang)

    def _weigh(
        self,
        documents: Iterable[list[_Sentence]],
        description: str,
        find_keywords: TopicMatcher,
        find_cues: TopicMatcher,
    ) -> Iterator[float]:
        """For each sentence, the signs that it tells of the event, less the signs against."""
        for document in documents:
            for place, (text, _) in enumerate(document):
                if self._lang == "en":
                    likeness = _FOR_KEYWORD * min(len(find_keywords(text)), 3)
                else:  # Chinese shortens and recombines words, so characters say more
                    wanted, found = (set(split_symbols(t, "zh")) for t in (description, text))
                    likeness = _FOR_CHARACTERS * len(wanted & found) / len(wanted)
                yield (
                    likeness
                    + (_FOR_LEAD - place / len(document))
                    + _FOR_QUOTATION * any(mark in text for mark in '"“「')
                    + _FOR_BACKGROUND * bool(find_cues(text))
                )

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


def _choose_words(
    places: dict[str, list[int]], weights: Sequence[float], matched: set[int]
) -> Iterator[str]:
    """Greedily, the word whose sentences weigh most. Sentences already matched count little."""

    def gain(word: str) -> float:
        return sum(weights[at] * (_MATCHED if at in matched else 1) for at in places[word])

    left = sorted(places, key=lambda word: (-len(word), word))  # a longer word is more specific
    for _ in range(_MOST_ADDED):
        best = max(left, key=gain, default=None)
        if best is None or gain(best) <= 0:
            return
        yield best
        left.remove(best)
        matched = matched.union(places[best])


def _as_set(words: Iterable[str]) -> str:
    return "{" + ",".join(words) + "}"
