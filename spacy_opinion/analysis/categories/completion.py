"""What a category file written from scratch leaves unsaid, taken from the learned categories."""

import re
from collections.abc import Iterable

from .file import OTHER, OVERALL, Grouping, split_sign
from .matching import Matcher
from .phrases import Splitter

_AND = re.compile(r"\s+(?:and|&)\s+|[/,]", re.IGNORECASE)


def complete(given: Grouping, learned: Grouping, splitter: Splitter) -> Grouping:
    """A bare name gets its synonyms, and so does OVERALL if it is missing.

    In a file without implying words, the user's terms imply their category ("price: expensive"),
    and so do the learned words of the categories that it covers.
    """
    aspects = {OVERALL: [], **given.aspects}
    implied = {name: terms for name, terms in given.aspects.items() if terms and name != OVERALL}
    listed = {splitter.key(term) for terms in aspects.values() for term in terms}
    named = listed | set(map(splitter.key, aspects))

    def new(terms: Iterable[str], taken: set[str]) -> list[str]:
        return [term for term in terms if splitter.key(split_sign(term)[0]) not in taken]

    for found, name in _find_counterparts(aspects, learned, splitter).items():
        if not given.aspects.get(name):
            aspects[name] = aspects[name] + new(learned.aspects.get(found, ()), named)
        if found in learned.implied:
            implied[name] = implied.get(name, []) + new(learned.implied[found], listed)
    return Grouping(aspects, given.implied or implied, given.brands)


def _find_counterparts(
    aspects: dict[str, list[str]], learned: Grouping, splitter: Splitter
) -> dict[str, str]:
    """For each learned category, the user's that names it most nearly."""
    matcher = Matcher(learned, splitter)
    claims: list[tuple[bool, bool, int, str, str]] = []
    for name, terms in aspects.items():
        for term in (name, *_AND.split(name), *terms):  # "Size and weight"
            match = matcher.match_aspect(term)
            if match.category not in (OVERALL, OTHER) and name != OVERALL:
                is_loose = splitter.key(match.term or "") != splitter.key(term)
                claims.append((is_loose, term != name, len(claims), match.category, name))
    return {OVERALL: OVERALL} | {found: name for *_, found, name in sorted(claims, reverse=True)}
