"""The record that users read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span

from .annotation import NEGATIVE, NEUTRAL, POSITIVE, STRENGTHENS

_SIGNS = {POSITIVE: 1.0, NEGATIVE: -1.0, NEUTRAL: 0.0}
_PLAIN_STRENGTH = 0.6
_NEGATED_STRENGTH = 0.5
_EMPHATIC = ("at all", "remotely", "the least", "the least bit", "whatsoever", "even")


@dataclass(frozen=True, slots=True)
class Opinion:
    """One verdict on one aspect, or on none ("Love it")."""

    span: Span
    aspect: Span | None
    polarity: str
    prior_polarity: str
    negations: tuple[Span, ...]
    intensifiers: tuple[Span, ...]
    explicit: bool
    score: float
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with character offsets into the Doc's text."""
        return {
            "span": describe_span(self.span),
            "aspect": None if self.aspect is None else describe_span(self.aspect),
            "polarity": self.polarity,
            "prior_polarity": self.prior_polarity,
            "negations": [describe_span(span) for span in self.negations],
            "intensifiers": [describe_span(span) for span in self.intensifiers],
            "explicit": self.explicit,
            "score": self.score,
            "confidence": self.confidence,
        }


def scale(polarity: str, negated: bool, intensifiers: Iterable[tuple[Span, bool]]) -> float:
    """The polarity as a number: each intensifier goes halfway to full strength or to zero.

    With each comes whether it stands between a negator and the verdict. "Not very good" is mild,
    but "really not good" and "not at all good" are harsh.
    """
    strength = _NEGATED_STRENGTH if negated else _PLAIN_STRENGTH
    for span, is_denied in intensifiers:
        is_emphatic = negated and span.text.lower().endswith(_EMPHATIC)
        strengthens = is_emphatic or (span.label_ == STRENGTHENS and not (negated and is_denied))
        strength = (strength + 1) / 2 if strengthens else strength / 2
    return _SIGNS[polarity] * strength


def describe_span(span: Span) -> dict[str, Any]:
    where = {"text": span.text, "start": span.start_char, "end": span.end_char}
    return {**where, "label": span.label_} if span.label else where
