"""Keeping an Annotation in `doc.user_data`.

It is stored as plain data in a token extension on the first token, with offsets relative to that
token. spaCy moves such values in `Doc.from_docs` and `Span.as_doc`, and character offsets outlive
retokenizing. The value is (format version, characters covered, *tables of the Annotation).
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..errors import OpinionError
from .annotation import NOTHING, ROW_TYPES, Annotation, Link, Partial

DEFAULT_KEY = "opinions"
FORMAT_VERSION = 1
_PARTIAL = "opinion_partial"  # in doc.user_data, for gold labels

Tables = Sequence[Sequence[Any]]  # an Annotation whose rows may be bare tuples
Block = tuple[int, int, Tables]  # offset, characters covered, tables; a joined Doc has several

# Joining a Doc's blocks for each of its Spans would take quadratic time. So the joined tables are
# kept by key, with one slot of the user data and its value, to tell if they are out of date.
_JOINED: WeakKeyDictionary[Doc, dict[str, tuple[Any, Any, Tables]]] = WeakKeyDictionary()


def extension_name(key: str) -> str:
    return f"opinion_data_{key}"


def write(doc: Doc, annotation: Annotation, key: str = DEFAULT_KEY) -> None:
    """Store the annotation, in place of any other under that key."""
    write_tables(doc, [[tuple(row) for row in table] for table in annotation], key)
    if isinstance(annotation, Partial):
        doc.user_data[_PARTIAL] = True


def write_tables(doc: Doc, tables: Tables, key: str) -> None:
    """`write` for rows that are bare tuples already."""
    for slot in _slots(doc, key):
        del _data(doc)[slot]
    _data(doc)[_first_slot(key)] = (FORMAT_VERSION, count_characters(doc), *tables)


def is_annotated(doc: Doc, key: str = DEFAULT_KEY) -> bool:
    return _first_slot(key) in _data(doc) or bool(_slots(doc, key))


def read(doc: Doc, key: str = DEFAULT_KEY) -> Annotation:
    annotation = name_rows(read_tables(doc, key))
    return Partial(*annotation) if doc.user_data.get(_PARTIAL) else annotation


def read_as_spans(doc: Doc, key: str = DEFAULT_KEY) -> Annotation:
    """As users get it: with every span grown to the bounds of its tokens."""

    def grow(row: Any) -> Any:
        span = make_span(doc, row.start, row.end)
        return row._replace(start=span.start_char, end=span.end_char)

    return read(doc, key).with_spans(grow)


def make_span(doc: Doc, start: int, end: int, label: str | int = 0) -> Span:
    return doc.char_span(start, end, label, alignment_mode="expand")  # type: ignore[return-value]


def read_tables(doc: Doc, key: str) -> Tables:
    """`read` without the cost of naming the rows."""
    length = count_characters(doc)
    first = _data(doc).get(_first_slot(key))
    if first is not None and first[0] == FORMAT_VERSION and first[1] == length:
        return first[2:]
    slot, value, tables = _JOINED.get(doc, {}).get(key, (None, (), ()))
    if _data(doc).get(slot) is value:
        return tables
    blocks = read_blocks(doc, key)
    if not blocks:
        raise OpinionError(
            f"No opinion component has processed this Doc (key {key!r}). Add one with "
            'nlp.add_pipe("opinion_crf"); to keep results in a DocBin, pass store_user_data=True.'
        )
    tables = join([block for block in blocks if -block[1] < block[0] < length], length)
    slot = _slots(doc, key)[0]
    _JOINED.setdefault(doc, {})[key] = slot, _data(doc)[slot], tables
    return tables


def read_blocks(doc: Doc, key: str) -> list[Block]:
    """Whatever is stored under the key, in text order."""
    values = sorted((slot[2], _data(doc)[slot]) for slot in _slots(doc, key))
    for _, (version, *_) in values:
        if version != FORMAT_VERSION:
            raise OpinionError(
                f"This Doc's opinions have format version {version}, and this release reads "
                f"version {FORMAT_VERSION}. Upgrade spacy-opinion."
            )
    return [(at, value[1], value[2:]) for at, value in values]


def overlap(blocks: Sequence[Block]) -> bool:
    return any(after[0] < at + covered for (at, covered, _), after in pairwise(blocks))


def check_apart(blocks: Sequence[Block]) -> Sequence[Block]:
    if overlap(blocks):
        raise OpinionError(
            "This Doc was joined from slices of other Docs, so its stored opinions no longer "
            "line up with its text. Run the opinion component on it again."
        )
    return blocks


def _data(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # spaCy declares string keys, but keeps extensions under tuples


def _first_slot(key: str) -> tuple[Any, ...]:
    return "._.", extension_name(key), 0, None


def _slots(doc: Doc, key: str) -> list[tuple[Any, ...]]:
    name = extension_name(key)
    return [slot for slot in _data(doc) if type(slot) is tuple and slot[:2] == ("._.", name)]


def count_characters(doc: Doc) -> int:
    if not len(doc):
        return 0
    last = doc[-1]
    return last.idx + len(last)


def name_rows(tables: Tables) -> Annotation:
    typed = zip(ROW_TYPES, tables, strict=True)
    return Annotation(*([row_type(*row) for row in table] for row_type, table in typed))


def join(blocks: Sequence[Block], length: int) -> Annotation:
    """One annotation from these blocks, cut to a text of this length."""
    joined: list[list[Any]] = [[] for _ in ROW_TYPES]
    for anchor, _, tables in check_apart(blocks):
        _append_block(joined, tables, anchor, length)
    return name_rows(joined)


def _append_block(joined: list[list[Any]], block: Tables, anchor: int, length: int) -> None:
    def inside(rows: Sequence[Any]) -> dict[int, tuple[Any, ...]]:
        return {
            number: (start + anchor, end + anchor, *rest)
            for number, (start, end, *rest) in enumerate(rows)
            if start + anchor >= 0 and end + anchor <= length
        }

    def append(table: list[Any], rows: Sequence[Any]) -> dict[int, int]:
        kept = inside(rows)
        new_numbers = {old: new for new, old in enumerate(kept, len(table))}
        table.extend(kept.values())
        return new_numbers

    aspects, verdicts, links, intensifiers, negations = joined
    aspect_at, verdict_at = append(aspects, block[0]), append(verdicts, block[1])
    linked = {verdict for verdict, aspect, _ in block[2] if aspect in aspect_at}
    for verdict, aspect, confidence in block[2]:
        # A verdict whose aspects were all cut off stays, once, as one about nothing.
        if verdict in verdict_at and (aspect in aspect_at or verdict not in linked):
            linked.add(verdict)
            links.append(Link(verdict_at[verdict], aspect_at.get(aspect, NOTHING), confidence))
    for start, end, label, verdict, swapped in inside(block[3]).values():
        intensifiers.append((start, end, label, verdict_at.get(verdict, NOTHING), swapped))
    for start, end, verdict in inside(block[4]).values():
        if verdict in verdict_at:
            negations.append((start, end, verdict_at[verdict]))
