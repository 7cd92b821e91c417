"""Opinions highlighted in their text, through displaCy."""

from collections.abc import Iterable
from html import escape
from typing import Any, NamedTuple

from spacy import displacy
from spacy.displacy.templates import TPL_ENT
from spacy.tokens import Doc, Span

from ..errors import OpinionError
from . import store
from .annotation import NEGATIVE, NEUTRAL, NOTHING, POSITIVE, SWAPPED

_POLARITY_COLOURS = {POSITIVE: "#a9e5b4", NEGATIVE: "#ffb3ab", NEUTRAL: "#dddddd"}
_ASPECT_COLOUR, _INTENSIFIER_COLOUR, _NEGATOR_COLOUR = "#bcdcff", "#ffe9a3", "#e0ccff"
# Keeps each label on the same line as its words.
_OPTIONS = {"template": TPL_ENT.replace('style="', 'style="display: inline-block; ', 1)}


class _Mark(NamedTuple):
    start: int
    end: int
    label: str
    colour: str


def render(
    docs: Doc | Span | Iterable[Doc | Span],
    page: bool = False,
    jupyter: bool | None = None,
    key: str = store.DEFAULT_KEY,
) -> str | None:
    """Highlight aspects, opinions, intensifiers and negators. Each opinion names its aspects.

    As with `displacy.render`, the result is shown in a notebook, and returned as HTML elsewhere.
    `page` makes it a whole page, and `jupyter` overrides the detection of a notebook.
    """
    several = isinstance(docs, Iterable) and not isinstance(docs, Doc | Span)
    texts: Any = docs if several else [docs]
    parsed = [_parse(text, key) for text in texts]
    html = displacy.render(parsed, "ent", page, jupyter=jupyter, options=_OPTIONS, manual=True)
    # displaCy's page declares no encoding, which leaves browsers to guess.
    return html and html.replace("<head>", '<head><meta charset="utf-8">', 1)


def _parse(doc: Doc | Span, key: str) -> dict[str, Any]:
    if isinstance(doc, Span):
        doc = doc.as_doc(copy_user_data=True)
    if not isinstance(doc, Doc):
        raise OpinionError(f"render takes Docs or Spans, not {type(doc).__name__}. Pass nlp(text).")
    text, reached = doc.text, 0
    ents = []
    for start, end, label, colour in sorted(_mark(doc, text, key), key=lambda mark: mark.start):
        # One negator may serve several opinions, and displaCy would repeat its text.
        if start >= reached:
            # displaCy escapes the text, but not labels.
            ents.append(
                {"start": start, "end": end, "label": escape(label), "params": {"bg": colour}}
            )
            reached = end
    settings = {"lang": doc.lang_, "direction": doc.vocab.writing_system["direction"]}
    return {"text": text, "ents": ents, "settings": settings}


def _mark(doc: Doc, text: str, key: str) -> list[_Mark]:
    aspects, verdicts, links, intensifiers, negations = store.read(doc, key)
    targets: list[list[str]] = [[] for _ in verdicts]
    for link in links:
        if link.aspect != NOTHING:
            aspect = aspects[link.aspect]
            targets[link.verdict].append(text[aspect.start : aspect.end])

    marks = [_Mark(start, end, label.lower(), _ASPECT_COLOUR) for start, end, label in aspects]
    for verdict, names in zip(verdicts, targets, strict=True):
        label = f"{verdict.polarity} → {', '.join(names)}" if names else verdict.polarity
        marks.append(_Mark(verdict.start, verdict.end, label, _POLARITY_COLOURS[verdict.polarity]))
    for start, end, label, _, swapped in intensifiers:
        effect = SWAPPED[label] if swapped else label
        marks.append(_Mark(start, end, effect.lower(), _INTENSIFIER_COLOUR))
    marks += (_Mark(start, end, "negates", _NEGATOR_COLOUR) for start, end, _ in negations)
    return marks
