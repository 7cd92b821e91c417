"""The one road from a parsed record, of whatever format, to a checked gold Doc."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import OpinionError
from ..records import sentence_store, store
from ..records.annotation import (
    NEGATED,
    NOTHING,
    SWAPPED,
    UNTYPED,
    Annotation,
    Aspect,
    Intensifier,
    Link,
    Verdict,
)
from ..records.sentence_labels import Offsets, Sentence
from ..records.source import SOURCE_KEY, pick_source

MISALIGNED = "misaligned spans (they start or end inside a token; offsets kept)"

Entity = Aspect | Verdict | Intensifier
Notes = Counter[str]  # what was left out or guessed, and how often


class Record(NamedTuple):
    text: str
    annotation: Annotation
    source: dict[str, Any]


class Article(NamedTuple):
    """A record whose labels are about whole sentences."""

    text: str
    sentences: Sequence[Sentence]
    source: dict[str, Any]


def make_record(
    text: str,
    entities: Sequence[Entity],
    links: Iterable[tuple[int, int]],
    source: Mapping[str, Any],
) -> Record:
    """Check and order labelled spans. A link holds two places in `entities`: verdict, aspect."""
    check_text(text)
    checked = [_check(text, entity) for entity in entities]
    in_order = sorted(enumerate(checked), key=lambda item: item[1].start)
    for (_, left), (_, right) in pairwise(in_order):
        if right.start < left.end:
            raise OpinionError(
                f"the spans {text[left.start : left.end]!r} and {text[right.start : right.end]!r} "
                "overlap, and a word can have only one label"
            )
    aspects = {place: span for place, span in in_order if isinstance(span, Aspect)}
    verdicts = {place: span for place, span in in_order if isinstance(span, Verdict)}
    verdict_rows = list(verdicts.values())
    annotation = Annotation(
        list(aspects.values()),
        verdict_rows,
        _renumber(links, verdicts, aspects),
        [
            span._replace(verdict=find_nearest(span, verdict_rows))
            for _, span in in_order
            if isinstance(span, Intensifier)
        ],
    )
    return Record(text, annotation, check_source(source))


def make_gold_doc(nlp: Language, record: Record | Article, notes: Notes) -> Doc:
    """Offsets are kept exactly, so a span that no tagger can match still counts against it."""
    doc = nlp.make_doc(record.text)
    if isinstance(record, Record):
        store.write(doc, record.annotation)
        spans = {(span.start, span.end) for span in record.annotation.entities()}
    else:
        sentence_store.write(doc, record.sentences)
        passes = (labels for sentence in record.sentences for labels in sentence.passes)
        spans = {span for p in passes for span in (*(p.holders or ()), *(p.targets or ()))}
    doc.user_data[SOURCE_KEY] = dict(record.source)
    for start, end in spans:
        if doc.char_span(start, end) is None:
            notes[MISALIGNED] += 1
    return doc


def find_nearest(span: Entity, others: Sequence[Entity]) -> int:
    """The place in `others` (in text order) with the least text between; a tie goes forwards."""
    after = bisect_left(others, span.start, key=lambda other: other.start)
    if after == len(others):
        return after - 1 if others else NOTHING
    if after and span.start - others[after - 1].end < others[after].start - span.end:
        return after - 1
    return after


def check_polarity(value: str) -> str:
    return choose(value, NEGATED, "the polarity")


def check_text(text: str) -> None:
    if not isinstance(text, str) or not text.strip():
        raise OpinionError("the text is empty, or is not a string")
    _check_encodes(text)


def check_source(fields: Mapping[str, Any]) -> dict[str, Any]:
    """As numbers and strings, which can be stored and grouped by, whatever the file had."""
    return {
        name: value if isinstance(value, int) and abs(value) < 2**63 else _check_encodes(str(value))
        for name, value in pick_source(fields).items()
    }


def check_offsets(text: str, start: int, end: int) -> Offsets:
    if type(start) is not int or type(end) is not int:
        raise OpinionError(f"offsets must be integers, such as 4, not {start!r} and {end!r}")
    if not 0 <= start < end <= len(text):
        raise OpinionError(f"{start} to {end} is no span of a text of {len(text)} characters")
    # A selection made with a mouse often takes in a space, which is part of no label.
    words = text[start:end].strip()
    if not words:
        raise OpinionError(f"the span {start} to {end} holds only white space")
    start = text.index(words, start)
    return start, start + len(words)


def _check(text: str, span: Entity) -> Entity:
    start, end = check_offsets(text, span.start, span.end)
    span, words = span._replace(start=start, end=end), text[start:end]
    if isinstance(span, Verdict):
        if type(span.explicit) is not bool or type(span.negated) is not bool:
            raise OpinionError(f"'explicit' and 'negated' of {words!r} must be true or false")
        return span._replace(prior=check_polarity(span.prior))
    if isinstance(span, Intensifier):
        return span._replace(label=choose(span.label, SWAPPED, f"the effect of {words!r}"))
    return span._replace(label=_check_encodes(span.label.strip().upper()) or UNTYPED)


def _check_encodes(text: str) -> str:
    """JSON can spell a lone surrogate, which spaCy cannot hold."""
    return text.encode().decode()


def choose(value: str, choices: Iterable[str], what: str) -> str:
    for choice in choices:
        if str(value).strip().lower() == choice.lower():
            return choice
    raise OpinionError(f"{what} is {value!r}; use one of {', '.join(choices).lower()}")


def _renumber(
    links: Iterable[tuple[int, int]], verdicts: Iterable[int], aspects: Iterable[int]
) -> list[Link]:
    verdict_at = {place: row for row, place in enumerate(verdicts)}
    aspect_at = {place: row for row, place in enumerate(aspects)}
    rows = set()
    for verdict, aspect in links:
        if verdict not in verdict_at or aspect not in aspect_at:
            raise OpinionError("a link must join an opinion to one of the record's aspects")
        rows.add(Link(verdict_at[verdict], aspect_at[aspect]))
    unlinked = set(verdict_at.values()) - {link.verdict for link in rows}
    return sorted(rows | {Link(verdict, NOTHING) for verdict in unlinked})
