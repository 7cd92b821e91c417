"""The one road from labelled sentences, of whatever format, to a checked Article."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import OpinionError
from ..records.sentence_labels import Labels, Offsets, Sentence
from .gold import Article, Notes, check_offsets, check_source, check_text

Judged = tuple[str, Sequence[Labels]]  # a sentence and its passes, with offsets into the sentence


def check_sentence(text: str, passes: Sequence[Labels], notes: Notes) -> Judged:
    """Of spans that overlap, a holder is kept before a target, and then the earlier one."""
    check_text(text)
    if not passes:
        raise OpinionError(f"the sentence {text!r} has no labels")
    checked = []
    for labels in passes:
        if labels.opinionated is False and (labels.holders or labels.targets):
            raise OpinionError(f"{text!r} has a holder or target, but is not opinionated")
        taken = bytearray(len(text))
        holders = _keep_apart(text, labels.holders, taken, notes)
        targets = _keep_apart(text, labels.targets, taken, notes)
        checked.append(labels._replace(holders=holders, targets=targets))
    return text, checked


def make_article(sentences: Iterable[Judged], source: Mapping[str, Any]) -> Article:
    """The text has each checked sentence on a line of its own."""
    lines, rows, start = [], [], 0
    for text, passes in sentences:
        line, shift = text.strip(), start - (len(text) - len(text.lstrip()))
        rows.append(Sentence(start, start + len(line), [_move(p, shift) for p in passes]))
        lines.append(line)
        start += len(line) + 1
    if not lines:
        raise OpinionError("the document has no sentences")
    return Article("\n".join(lines), rows, check_source(source))


def _keep_apart(
    text: str, spans: Sequence[Offsets] | None, taken: bytearray, notes: Notes
) -> Sequence[Offsets] | None:
    if spans is None:
        return None
    kept = []
    for start, end in sorted({check_offsets(text, *span) for span in spans}):
        if any(taken[start:end]):
            notes["holders and targets left out: they overlap another"] += 1
        else:
            taken[start:end] = b"\1" * (end - start)
            kept.append((start, end))
    return tuple(kept)


def _move(labels: Labels, by: int) -> Labels:
    holders, targets = (
        spans and tuple((start + by, end + by) for start, end in spans)
        for spans in (labels.holders, labels.targets)
    )
    return labels._replace(holders=holders, targets=targets)
