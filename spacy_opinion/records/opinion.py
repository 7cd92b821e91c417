"""The record that users read."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span

from .annotation import NEGATIVE, NEUTRAL, POSITIVE, STRENGTHENS

_SIGNS = {POSITIVE: 1.0, NEGATIVE: -1.0, NEUTRAL: 0.0}
_PLAIN_STRENGTH = 0.6
_NEGATED_STRENGTH = 0.5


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
            "span": _describe(self.span),
            "aspect": None if self.aspect is None else _describe(self.aspect),
            "polarity": self.polarity,
            "prior_polarity": self.prior_polarity,
            "negations": [_describe(span) for span in self.negations],
            "intensifiers": [_describe(span) for span in self.intensifiers],
            "explicit": self.explicit,
            "score": self.score,
            "confidence": self.confidence,
        }


def scale(
    polarity: str, negated: bool, negations: tuple[Span, ...], intensifiers: tuple[Span, ...]
) -> float:
    """The polarity as a number: each intensifier goes halfway to full strength or to zero."""
    strength = _NEGATED_STRENGTH if negated else _PLAIN_STRENGTH
    for intensifier in intensifiers:
        # "Not very good" is mild, and "really not good" is harsh.
        denied = negated and any(cue.start < intensifier.start for cue in negations)
        strengthens = intensifier.label_ == STRENGTHENS and not denied
        strength = (strength + 1) / 2 if strengthens else strength / 2
    return _SIGNS[polarity] * strength


def _describe(span: Span) -> dict[str, Any]:
    where = {"text": span.text, "start": span.start_char, "end": span.end_char}
    return {**where, "label": span.label_} if span.label else where
