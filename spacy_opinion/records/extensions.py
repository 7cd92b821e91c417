"""The extensions that hold opinions and sentence records. Spans are built when they are read."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import starmap
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from . import sentence_store
from .annotation import NEGATED, NOTHING, SWAPPED
from .opinion import Opinion, scale
from .opinion_sentence import get_opinion_sentences, get_subjectivity
from .store import DEFAULT_KEY, Tables, extension_name, make_span, read_tables


def get_opinions(text: Doc | Span, key: str = DEFAULT_KEY) -> list[Opinion]:
    """The opinions stored under `key`, in text order. A Span gives those whose words it holds."""
    if isinstance(text, Doc):
        return _build_opinions(text, read_tables(text, key))
    aspects, verdicts, links, intensifiers, negations = read_tables(text.doc, key)
    first = bisect_left(verdicts, text.start_char, key=itemgetter(0))
    last = bisect_right(verdicts, text.end_char, key=itemgetter(1))
    # An intensifier is never further from its verdict than the next verdict is.
    earliest = verdicts[first - 1][0] if first else 0
    latest = verdicts[last][0] if last < len(verdicts) else math.inf
    links, negations = _between(links, 0, first, last), _between(negations, 2, first, last)
    intensifiers = _between(intensifiers, 0, earliest, latest)
    return _build_opinions(text.doc, (aspects, verdicts, links, intensifiers, negations))


def get_aspects(doc: Doc, key: str = DEFAULT_KEY) -> list[Span]:
    """Every aspect stored under `key`, with or without an opinion."""
    return [make_span(doc, *row) for row in read_tables(doc, key)[0]]


def _between(rows: Sequence[Any], column: int, low: float, high: float) -> Sequence[Any]:
    key = itemgetter(column)
    return rows[bisect_left(rows, low, key=key) : bisect_left(rows, high, key=key)]


def _build_opinions(doc: Doc, tables: Tables) -> list[Opinion]:
    return list(starmap(Opinion, opinion_fields(tables, partial(make_span, doc))))


def opinion_fields(tables: Tables, span_at: Callable[..., Any]) -> Iterator[tuple[Any, ...]]:
    """The fields of each Opinion. `span_at(start, end, label)` makes its spans, or stand-ins."""
    aspects, verdicts, links, intensifier_rows, negation_rows = tables
    negations_of: dict[int, tuple[Span, ...]] = {}
    first_cue: dict[int, int] = {}
    for start, end, verdict in negation_rows:
        negations_of[verdict] = (*negations_of.get(verdict, ()), span_at(start, end))
        first_cue.setdefault(verdict, start)
    intensifiers_of: dict[int, list[tuple[Span, bool]]] = {}
    for start, end, label, verdict, swapped in intensifier_rows:
        if verdict != NOTHING:
            span = span_at(start, end, SWAPPED[label] if swapped else label)
            is_denied = first_cue.get(verdict, start) < start < verdicts[verdict][0]
            intensifiers_of.setdefault(verdict, []).append((span, is_denied))

    for verdict, aspect, confidence in links:
        start, end, prior, explicit, negated = verdicts[verdict]
        polarity = NEGATED[prior] if negated else prior
        intensifiers = intensifiers_of.get(verdict, ())
        yield (
            span_at(start, end),
            None if aspect == NOTHING else span_at(*aspects[aspect]),
            polarity,
            prior,
            negations_of.get(verdict, ()),
            tuple(span for span, _ in intensifiers) if intensifiers else (),
            explicit,
            scale(polarity, negated, intensifiers),
            confidence,
        )


Doc.set_extension("opinions", getter=get_opinions, force=True)
Doc.set_extension("aspects", getter=get_aspects, force=True)
Span.set_extension("opinions", getter=get_opinions, force=True)
Doc.set_extension("opinion_sentences", getter=get_opinion_sentences, force=True)
Doc.set_extension("opinion_subjectivity", getter=get_subjectivity, force=True)
Token.set_extension(extension_name(DEFAULT_KEY), default=None, force=True)
Token.set_extension(extension_name(sentence_store.KEY), default=None, force=True)
