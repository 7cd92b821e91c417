"""Spans whose label is a name, such as `Feature`, `Opinion-P-Exp` or `NEGATED_POSITIVE`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..errors import OpinionError
from ..records.annotation import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    STRENGTHENS,
    WEAKENS,
    Aspect,
    Intensifier,
    Verdict,
)
from .gold import Entity, Notes

POLARITY_NAMES = {
    **dict.fromkeys(["POSITIVE", "POS", "P"], POSITIVE),
    **dict.fromkeys(["NEGATIVE", "NEG", "N"], NEGATIVE),
    **dict.fromkeys(["NEUTRAL", "NEU", "U"], NEUTRAL),
}
_EFFECT_NAMES = {STRENGTHENS: STRENGTHENS, "S": STRENGTHENS, WEAKENS: WEAKENS, "W": WEAKENS}
_IMPLICIT = {"IMPLICIT", "IMP"}
_QUALIFIERS = {"OPINION", "NEGATED", "EXPLICIT", "EXP", *_IMPLICIT}


def name_span(start: int, end: int, label: str) -> Entity:
    """A label that names no opinion or intensifier is a type of aspect."""
    words = set(re.split(r"[-_\s]+", label.strip().upper()))
    if "OPINION" in words or words <= _QUALIFIERS | POLARITY_NAMES.keys():
        prior = _only_name(words - _QUALIFIERS, POLARITY_NAMES, label)
        return Verdict(start, end, prior, not words & _IMPLICIT, "NEGATED" in words)
    if "INTENSIFIER" in words or words <= _EFFECT_NAMES.keys():
        return Intensifier(start, end, _only_name(words - {"INTENSIFIER"}, _EFFECT_NAMES, label))
    return Aspect(start, end, label)


def find_links(
    entities: Sequence[Entity], relations: Iterable[tuple[int, int]], notes: Notes
) -> Iterator[tuple[int, int]]:
    """The relations between an opinion and an aspect, whichever way they were drawn."""
    for pair in relations:
        by_kind = {type(entities[place]): place for place in pair}
        if by_kind.keys() == {Verdict, Aspect}:
            yield by_kind[Verdict], by_kind[Aspect]
        else:
            notes["relations left out: they do not join an opinion to an aspect"] += 1


def _only_name(words: set[str], names: dict[str, str], label: str) -> str:
    if len(words) != 1 or not words <= names.keys():
        choices = ", ".join(dict.fromkeys(names.values())).upper()
        raise OpinionError(f"the label {label!r} must name exactly one of {choices}")
    return names[words.pop()]
