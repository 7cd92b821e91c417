"""Labels given as (aspect, opinion, polarity), as the published corpora have them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ..errors import OpinionError
from ..lang.cues import load_cues
from ..records.annotation import NEGATED, NEUTRAL, UNTYPED, Aspect, Partial, Verdict
from .gold import Entity, Notes, Record, make_record

CLASHING = "triplets left out: they overlap an earlier one's span, or give it another polarity"

Range = tuple[int, int]  # characters

_WORD = re.compile(r"\w+(?=n ?['’]t)|\S+")
_PRONOUN = re.compile(r"it|its|they|them|this|that|these|those|one|thing|there|here|he|she|we|i")
_MODIFIER = re.compile(
    r"very|so|too|highly|much|super|extremely|absolutely|definitely|totally|truly|incredibly|"
    r"completely|strongly|pretty|fairly|rather|slightly|somewhat|bit|little|kinda|most|just|longer|"
    r"is|are|was|were|am|do|does|did|ca|wo|could|['’]\w+|\W+"
)
_TRAILER = re.compile(r"very|so|much|at|all|\W+")


class Triplet(NamedTuple):
    aspect: Range | None
    opinion: Range | None
    polarity: str


class Labelled(NamedTuple):
    text: str
    triplets: list[Triplet]
    source: dict[str, Any]


def cover(words: Sequence[Range], numbers: Sequence[int]) -> Range | None:
    """From the first to the last of these words. The corpora write -1 for "none"."""
    if max(numbers) < 0:
        return None
    if not 0 <= min(numbers) <= max(numbers) < len(words):
        raise OpinionError(f"the words {numbers} lie outside a sentence of {len(words)} words")
    return words[min(numbers)][0], words[max(numbers)][1]


def split_words(text: str) -> list[Range]:
    return [word.span() for word in re.finditer(r"\S+", text)]


def as_given(labelled: Labelled, notes: Notes) -> Record:
    """A record that keeps the corpus's own conventions."""
    pairs = [(t.aspect, t.opinion and Verdict(*t.opinion, t.polarity)) for t in labelled.triplets]
    return _join(labelled, pairs, notes)


def as_partial(labelled: Labelled, notes: Notes) -> Record:
    """A record under our conventions: no pronouns for aspects, and no modifiers in opinions."""
    text, pairs = labelled.text, []
    for aspect, opinion, polarity in labelled.triplets:
        is_named = aspect and not _PRONOUN.fullmatch(text[slice(*aspect)].lower())
        pairs.append((aspect if is_named else None, opinion and _trim(text, opinion, polarity)))
    record = _join(labelled, pairs, notes)
    return record._replace(annotation=Partial(*record.annotation))


def _trim(text: str, opinion: Range, polarity: str) -> Verdict:
    negators, fillers = _cues()
    words, negated = list(_WORD.finditer(text, *opinion)), False
    while len(words) > 1:
        first = words[0][0].lower().replace("’", "'")
        if first in negators or first == "n't":
            negated = not negated
        elif first not in fillers and not _MODIFIER.fullmatch(first):
            break
        del words[0]
    while len(words) > 1 and _TRAILER.fullmatch(words[-1][0].lower()):
        del words[-1]
    negated &= polarity != NEUTRAL  # no prior of ours turns neutral
    prior = NEGATED[polarity] if negated else polarity
    return Verdict(words[0].start(), words[-1].end(), prior, negated=negated)


@cache
def _cues() -> tuple[set[str], set[str]]:
    cues = load_cues("en")
    return set(cues["negators"]), set(cues["fillers"])


def _join(
    labelled: Labelled, pairs: Sequence[tuple[Range | None, Verdict | None]], notes: Notes
) -> Record:
    places: dict[Entity, int] = {}
    links = []
    for aspect, verdict in pairs:
        spans = [span for span in (verdict, aspect and Aspect(*aspect, UNTYPED)) if span]
        others = {*places, *spans}
        if any(a != b and a.start < b.end and b.start < a.end for a in spans for b in others):
            notes[CLASHING] += 1
            continue
        numbers = [places.setdefault(span, len(places)) for span in spans]
        if len(numbers) == 2:
            links.append((numbers[0], numbers[1]))
    return make_record(labelled.text, list(places), links, labelled.source)
