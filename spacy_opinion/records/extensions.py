"""`doc._.opinions`, `doc._.aspects` and `span._.opinions`. Spans are built when they are read."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from .annotation import NEGATED, NOTHING, SWAPPED
from .opinion import Opinion, scale
from .store import DEFAULT_KEY, Tables, extension_name, read_tables

_first, _second = itemgetter(0), itemgetter(1)


def get_opinions(text: Doc | Span, key: str = DEFAULT_KEY) -> list[Opinion]:
    """The opinions stored under `key`, in text order. A Span gives those whose words it holds."""
    if isinstance(text, Doc):
        tables = read_tables(text, key)
        return _build_opinions(text, tables, tables[2])
    tables = read_tables(text.doc, key)
    _, verdicts, links, *_ = tables
    first = bisect_left(verdicts, text.start_char, key=_first)
    last = bisect_right(verdicts, text.end_char, key=_second)
    inside = links[bisect_left(links, first, key=_first) : bisect_left(links, last, key=_first)]
    return _build_opinions(text.doc, tables, inside) if inside else []


def get_aspects(doc: Doc, key: str = DEFAULT_KEY) -> list[Span]:
    """Every aspect stored under `key`, with or without an opinion."""
    return [_span(doc, *row) for row in read_tables(doc, key)[0]]


def _span(doc: Doc, start: int, end: int, label: str | int = 0) -> Span:
    return doc.char_span(start, end, label, alignment_mode="expand")


def _build_opinions(doc: Doc, tables: Tables, links: Sequence[Any]) -> list[Opinion]:
    aspects, verdicts, _, intensifier_rows, negation_rows = tables
    if not links:
        return []
    first, last = links[0][0], links[-1][0]
    intensifiers_of: dict[int, tuple[Span, ...]] = {}
    for start, end, label, verdict, swapped in intensifier_rows:
        if first <= verdict <= last:
            span = _span(doc, start, end, SWAPPED[label] if swapped else label)
            intensifiers_of[verdict] = (*intensifiers_of.get(verdict, ()), span)
    negations_of: dict[int, tuple[Span, ...]] = {}
    for start, end, verdict in negation_rows:
        if first <= verdict <= last:
            negations_of[verdict] = (*negations_of.get(verdict, ()), _span(doc, start, end))

    opinions = []
    for verdict, aspect, confidence in links:
        start, end, prior, explicit, negated = verdicts[verdict]
        polarity = NEGATED[prior] if negated else prior
        negations, intensifiers = negations_of.get(verdict, ()), intensifiers_of.get(verdict, ())
        opinions.append(
            Opinion(
                _span(doc, start, end),
                None if aspect == NOTHING else _span(doc, *aspects[aspect]),
                polarity,
                prior,
                negations,
                intensifiers,
                explicit,
                scale(polarity, negated, negations, intensifiers),
                confidence,
            )
        )
    return opinions


Doc.set_extension("opinions", getter=get_opinions, force=True)
Doc.set_extension("aspects", getter=get_aspects, force=True)
Span.set_extension("opinions", getter=get_opinions, force=True)
Token.set_extension(extension_name(DEFAULT_KEY), default=None, force=True)
