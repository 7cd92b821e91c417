"""The category of one aspect or opinion under a grouping."""

from typing import NamedTuple

from ...records.annotation import NEGATIVE, POSITIVE
from .file import OTHER, OVERALL, Grouping, split_sign
from .phrases import Splitter, find_terms, is_han, without_model_number

_PARTICLES = "的了啦啊呀哦喔呢"  # which follow a Chinese verdict


class Match(NamedTuple):
    category: str
    term: str | None = None  # as the grouping writes it
    is_product: bool = False  # "camera", but not "problem", though both are overall


class Matcher:
    def __init__(self, grouping: Grouping, splitter: Splitter) -> None:
        self._splitter = splitter
        names = [(name, name) for name in (*grouping.implied, *grouping.aspects)]
        names += [(OVERALL, brand) for brand in grouping.brands or ()]
        terms = [(name, term) for name, terms in grouping.aspects.items() for term in terms]
        self._aspects = {splitter.key(term): Match(name, term) for name, term in names + terms}
        self._implied: dict[str, dict[str, Match]] = {POSITIVE: {}, NEGATIVE: {}}
        for name, implying in grouping.implied.items():
            for term in implying:
                words, polarities = split_sign(term)
                for polarity in polarities:
                    self._implied[polarity][splitter.key(words)] = Match(name, term)

    def match_aspect(self, aspect: str) -> Match:
        """The last listed term decides, as it is the head: a "zoom lens" is a lens.

        A generic one yields to any other, and the product counts only as the head.
        """
        stems = self._splitter.stems(aspect)
        length, generic, limit = len(without_model_number(stems)), None, len(stems)
        for key, start, end in find_terms(stems, self._aspects):
            match = self._aspects[key]
            is_weak = match.category == OVERALL or (len(key) == 1 and is_han(key))
            if end > limit or (is_weak and end < length):
                continue
            if key not in self._splitter.generic:
                return match._replace(is_product=match.category == OVERALL)
            generic, limit = generic or match, start
        return generic or (Match(OTHER) if length else Match(OVERALL, is_product=True))

    def match_opinion(self, opinion: str, prior_polarity: str | None) -> Match:
        """The longest listed term decides. One word must come last: "big mistake" is no size."""
        stems = self._splitter.stems(opinion.rstrip(_PARTICLES))
        terms = self._implied[NEGATIVE if prior_polarity == NEGATIVE else POSITIVE]
        found = [
            (end - start, key)
            for key, start, end in find_terms(stems, terms)
            if end == len(stems) or end - start > 1
        ]
        if found:
            return terms[max(found, key=lambda term: term[0])[1]]
        return Match(OVERALL)
