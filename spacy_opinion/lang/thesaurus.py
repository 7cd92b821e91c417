"""Synonyms of English aspects and opinions, in the form and case of the words they replace."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ..errors import OpinionError
from .inflection import ADJECTIVE, ADVERB, BASE_TAGS, NOUN, VERB, find_lemmas, inflect
from .normalize import is_in_use, normalize, respell

_WORD = re.compile(r"[^\W_]+")
_BEFORE_TO = re.compile(r"\w+(?= to )", re.IGNORECASE)
_IRREGULAR_DEGREES = {"better", "best", "worse", "worst"}  # as often adverbs: not "works greater"
_OPINION_POS = (ADJECTIVE, ADVERB, VERB, NOUN)
_NO_POLARITY = "-"


class Group(NamedTuple):
    """Interchangeable words. The first is their canonical name."""

    pos: str
    polarity: str | None
    words: tuple[str, ...]

    def to_line(self) -> str:
        return "\t".join([self.pos, self.polarity or _NO_POLARITY, *self.words])

    @classmethod
    def from_line(cls, line: str) -> "Group":
        pos, polarity, *words = line.split("\t")
        return cls(pos, None if polarity == _NO_POLARITY else polarity, tuple(words))


class Match(NamedTuple):
    """Words of a phrase, by character offsets, that belong to a group."""

    start: int
    end: int
    name: str
    synonyms: list[str]


class _Form(NamedTuple):
    group: Group
    lemma: str
    tags: list[str]


_Index = dict[tuple[str, str], _Form]  # by part of speech and key


class Thesaurus:
    """The bundled groups, and the user's, which take their place for the words that they list."""

    def __init__(self, groups: Sequence[Sequence[str]] = ()) -> None:
        self.groups = _check(groups)
        self._own = _index(
            Group(pos, None, words)
            for words in self.groups
            for pos in _OPINION_POS
            if pos == NOUN or words[0].lower() in find_lemmas(words[0].lower()).get(pos, ())
        )
        self._longest = max([2, *(len(key.split()) for _, key in self._own)])

    def match_aspect(self, phrase: str) -> list[Match]:
        """Each noun of the phrase that has a group. A listed compound counts as one noun."""
        words, matches, first = list(_WORD.finditer(phrase)), [], 0
        while first < len(words):
            for last in reversed(range(first, min(first + self._longest, len(words)))):
                if match := self._match(phrase, words[first].start(), words[last].end(), [NOUN]):
                    matches.append(match)
                    first = last
                    break
            first += 1
        return matches

    def match_opinion(self, phrase: str, polarity: str | None = None) -> list[Match]:
        """The phrase's group, unless it has another polarity than the one given.

        Most longer opinions are idioms, so only the pattern "hard to use" is taken apart.
        """
        match = self._match(phrase, 0, len(phrase), _OPINION_POS, polarity)
        if not match and (adjective := _BEFORE_TO.match(phrase)):
            form = self._find(_key(adjective[0]), [ADJECTIVE])
            if form and (
                form.group.polarity or form.group.words in self.groups
            ):  # not "true to size"
                match = self._match(phrase, 0, adjective.end(), [ADJECTIVE], polarity)
        return [match] if match else []

    def group_by_last_word(self) -> dict[str, set[tuple[str, ...]]]:
        """The user's groups, under the `last_word` of each form of each of their words."""
        groups: dict[str, set[tuple[str, ...]]] = {}
        for (_, key), form in self._own.items():
            groups.setdefault(key.split()[-1], set()).add(form.group.words)
        return groups

    def _find(self, key: str, parts: Sequence[str]) -> _Form | None:
        indexes = (self._own, _bundled_index())
        forms = (index[pos, key] for index in indexes for pos in parts if (pos, key) in index)
        return next(forms, None)

    def _match(
        self, phrase: str, start: int, end: int, parts: Sequence[str], polarity: str | None = None
    ) -> Match | None:
        written = phrase[start:end]
        key = _key(written)
        form = self._find(key, parts)
        if form is None or (polarity and form.group.polarity not in (None, polarity)):
            return None
        is_own = (form.group.pos, key) in self._own
        synonyms = dict.fromkeys(
            _copy_case(written, synonym)
            for synonym in _inflect_others(form)
            if synonym.lower() != written.lower()
            and (is_own or is_in_use(synonym))
            and _IRREGULAR_DEGREES.isdisjoint((key, synonym))
        )
        return Match(start, end, form.group.words[0], list(synonyms))


def list_synonyms(phrase: str, matches: Iterable[Match]) -> list[str]:
    """The phrase with one match at a time replaced."""
    return [phrase[: m.start] + new + phrase[m.end :] for m in matches for new in m.synonyms]


def canonical_name(phrase: str, matches: Iterable[Match]) -> str:
    """The phrase with each match under its group's name, and its other words normalised."""

    def normalize_words(text: str) -> str:
        return _WORD.sub(lambda word: normalize(word[0]), text)

    name, done = "", 0
    for match in matches:
        name += normalize_words(phrase[done : match.start]) + match.name
        done = match.end
    return " ".join((name + normalize_words(phrase[done:])).split())


def last_word(text: str) -> str:
    return _key(text).rpartition(" ")[2]


def _key(text: str) -> str:
    return " ".join(map(respell, _WORD.findall(text.lower())))


def _check(groups: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    checked = []
    group_of: dict[str, tuple[str, ...]] = {}
    for group in groups:
        if not (
            isinstance(group, list | tuple)
            and group
            and all(isinstance(word, str) and _key(word) for word in group)
        ):
            raise OpinionError(
                f'A synonym group is a list of words, such as ["screen", "display"], not {group!r}.'
            )
        words = tuple(" ".join(word.split()) for word in group)
        for word in words:
            if group_of.setdefault(_key(_lemma(word, NOUN)), words) != words:
                raise OpinionError(f"{word!r} is in two synonym groups. Join them, or drop one.")
        checked.append(words)
    return checked


def _lemma(word: str, pos: str) -> str:
    """Users list plurals as often as singulars."""
    modifiers, space, head = word.rpartition(" ")
    stem = normalize(head)
    if pos != NOUN or stem == respell(head):
        return word
    return modifiers + space + (head[: len(stem)] if head.lower().startswith(stem) else stem)


def _index(groups: Iterable[Group]) -> _Index:
    index: _Index = {}
    for group in groups:
        for word in group.words:
            lemma = _lemma(word, group.pos)
            for tag, text in inflect(lemma, group.pos).items():
                form = index.setdefault((group.pos, _key(text)), _Form(group, lemma, []))
                if form.lemma == lemma:
                    form.tags.append(tag)
    return index


@cache
def _bundled_index() -> _Index:
    lines = (files(__package__) / "en_synonyms.txt").read_text("utf-8").splitlines()
    return _index(Group.from_line(line) for line in lines if not line.startswith("#"))


def _inflect_others(form: _Form) -> Iterator[str]:
    pos = form.group.pos
    tags = [BASE_TAGS[pos]] if BASE_TAGS[pos] in form.tags else form.tags
    for word in form.group.words:
        lemma = _lemma(word, pos)
        # "Cracked" may be a past or a participle, so neither "broke" nor "broken" can stand in.
        text, *others = {inflect(lemma, pos).get(tag) for tag in tags}
        if text and not others and lemma != form.lemma:
            yield text


def _copy_case(model: str, word: str) -> str:
    if model.isupper() and (find_lemmas(model) or len(model) > 3):  # shouted, unlike "LCD"
        return word.upper()
    if model[0].isupper() and not model[:2].isupper() and word.islower():
        return word.capitalize()
    return word
