"""Keeping sentence rows on a Doc, in the way that `store` keeps opinions.

Each component stores its own fields as it found them, and contradictions are resolved on reading.
The order of the components therefore makes no difference.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import OpinionError
from . import store
from .sentence_labels import Labels, Offsets, Sentence, align

KEY = "sentence_labels"


def write(doc: Doc, sentences: Iterable[Sentence]) -> None:
    """Store these sentences, which are in text order and disjoint, in place of any others."""
    rows = [(start, end, tuple(map(tuple, passes))) for start, end, passes in sentences]
    store.write_tables(doc, [rows], KEY)


def update(doc: Doc, bounds: Sequence[Offsets], **columns: Sequence[Any]) -> None:
    """Set some fields of Labels, each with a value for each sentence, and keep the others."""
    old = _read_fields(doc, bounds)
    fields = [columns.get(name, kept) for name, kept in zip(Labels._fields, old, strict=True)]
    rows = [(start, end, (labels,)) for (start, end), labels in zip(bounds, zip(*fields))]  # noqa: B905
    store.write_tables(doc, [rows], KEY)


def is_annotated(doc: Doc) -> bool:
    return store.is_annotated(doc, KEY)


def read(doc: Doc) -> list[Sentence]:
    """The sentences that lie wholly inside the Doc."""
    length, blocks = store.count_characters(doc), store.read_blocks(doc, KEY)
    if not blocks:
        raise OpinionError(
            "No sentence component has processed this Doc. Add one with "
            'nlp.add_pipe("opinion_sentences"); to keep results in a DocBin, pass '
            "store_user_data=True."
        )
    return [
        Sentence(start + at, end + at, [_move(Labels(*labels), at) for labels in passes])
        for at, _, (rows,) in store.check_apart(blocks)
        for start, end, passes in rows
        if start + at >= 0 and end + at <= length
    ]


def _read_fields(doc: Doc, bounds: Sequence[Offsets]) -> Sequence[Sequence[Any]]:
    """What is stored of each field for each of these sentences."""
    blocks = store.read_blocks(doc, KEY)
    if not blocks or not bounds:
        return [[None] * len(bounds)] * len(Labels._fields)
    at, _, (rows,) = blocks[0]
    if at == 0 and [row[:2] for row in rows] == bounds:
        return list(zip(*(passes[0] for _, _, passes in rows), strict=True))
    # The Doc was joined from others, or has been cut into sentences anew.
    old = [] if store.overlap(blocks) else read(doc)
    kept = [
        _inside(sentence.passes[0], *where) if sentence else Labels()
        for where, sentence in zip(bounds, align(bounds, old), strict=True)
    ]
    return list(zip(*kept, strict=True))


def _move(labels: Labels, by: int) -> Labels:
    holders, targets, topics = labels.holders, labels.targets, labels.topics
    return labels._replace(
        holders=holders if holders is None else tuple((a + by, b + by) for a, b in holders),
        targets=targets if targets is None else tuple((a + by, b + by) for a, b in targets),
        topics=topics if topics is None else tuple(topics),
    )


def _inside(labels: Labels, start: int, end: int) -> Labels:
    holders, targets = (
        spans and tuple((a, b) for a, b in spans if start <= a and b <= end)
        for spans in (labels.holders, labels.targets)
    )
    return labels._replace(holders=holders, targets=targets)
