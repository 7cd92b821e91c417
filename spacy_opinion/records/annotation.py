"""Everything known about the opinions in one text, as plain rows with character offsets.

Gold labels and predictions share this form, so any tagged Doc can be scored or trained on.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

POSITIVE, NEGATIVE, NEUTRAL = "positive", "negative", "neutral"
STRENGTHENS, WEAKENS = "STRENGTHENS", "WEAKENS"
UNTYPED = "ASPECT"  # the label of an aspect whose corpus has no types
NOTHING = -1  # in place of a row number

# "Not okay" is a complaint, so a negated lukewarm word is negative.
NEGATED = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE, NEUTRAL: NEGATIVE}
SWAPPED = {STRENGTHENS: WEAKENS, WEAKENS: STRENGTHENS}


class Aspect(NamedTuple):
    start: int
    end: int
    label: str


class Verdict(NamedTuple):
    """The opinion words. `prior` is their polarity before negation."""

    start: int
    end: int
    prior: str
    explicit: bool = True
    negated: bool = False

    @property
    def polarity(self) -> str:
        return NEGATED[self.prior] if self.negated else self.prior


class Link(NamedTuple):
    """Row numbers of a verdict and of an aspect that it is about, or NOTHING."""

    verdict: int
    aspect: int
    confidence: float = 1.0


class Intensifier(NamedTuple):
    """`label` is the words' own effect; `swapped` says that negation reverses it."""

    start: int
    end: int
    label: str
    verdict: int = NOTHING
    swapped: bool = False


class Negation(NamedTuple):
    start: int
    end: int
    verdict: int


class Annotation(NamedTuple):
    """Spans are in text order and never overlap.

    Links and negations are sorted by verdict. A verdict with no link at all is one that
    `min_confidence` hides.
    """

    aspects: Sequence[Aspect] = ()
    verdicts: Sequence[Verdict] = ()
    links: Sequence[Link] = ()
    intensifiers: Sequence[Intensifier] = ()
    negations: Sequence[Negation] = ()

    def entities(self) -> Iterator[Aspect | Verdict | Intensifier]:
        """The spans that a tagger has to find."""
        yield from self.aspects
        yield from self.verdicts
        yield from self.intensifiers

    def with_spans(self, change: Callable[[Any], Any]) -> "Annotation":
        """A copy in which `change` has replaced every row that has offsets."""
        spans = {name: rows for name, rows in self._asdict().items() if name != "links"}
        return self._replace(**{name: list(map(change, rows)) for name, rows in spans.items()})


class Partial(Annotation):
    """Labels made under other conventions than ours. Aspects that nobody judges and intensifiers
    are left unmarked, and an aspect without a link is judged by words that are not marked.
    """


ROW_TYPES = (Aspect, Verdict, Link, Intensifier, Negation)
