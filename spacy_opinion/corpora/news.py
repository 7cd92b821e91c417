"""News JSONL: a document on each line, with one or more passes of labels for each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.sentence_labels import AUTHOR, EARLIER, NAMED, NO_OPINION, Labels, Offsets
from .articles import check_sentence, make_article
from .gold import Article, Notes, check_offsets, check_polarity, choose
from .lines import read_json_lines, reporting

_WITHIN_WORD = re.compile("(?<=[A-Za-z])[A-Za-z]")


def read(path: Path, notes: Notes) -> Iterator[Article]:
    for number, row in read_json_lines(path):
        with reporting(path, number):
            topic = row.get("topic") and row["topic"].strip()
            sentences = []
            for sentence in row["sentences"]:
                text = sentence["text"]
                passes = [_parse(fields, text, topic, notes) for fields in sentence["labels"]]
                sentences.append(check_sentence(text, passes, notes))
            article = make_article(sentences, {"id": row.get("doc_id"), **row, "topic": topic})
        yield article


def _parse(fields: dict[str, Any], text: str, topic: str | None, notes: Notes) -> Labels:
    opinionated, relevant = fields["opinionated"], fields.get("relevant")
    if type(opinionated) is not bool or not isinstance(relevant, bool | None):
        raise OpinionError("'opinionated' and 'relevant' must be true or false")
    if relevant is not None and not topic:
        raise OpinionError("'relevant' needs the document's 'topic'")
    holders, targets = (
        fields.get(role) and [_as_whole_words(text, span, notes) for span in fields[role]]
        for role in ("holders", "targets")
    )
    polarity = fields.get("polarity")
    if polarity and not opinionated:
        raise OpinionError(f"a sentence has the polarity {polarity!r}, but is not opinionated")
    elsewhere = fields.get("holder_elsewhere")
    elsewhere = elsewhere and choose(elsewhere, (AUTHOR, EARLIER), "'holder_elsewhere'")
    return Labels(
        opinionated,
        check_polarity(polarity) if polarity else None if opinionated else NO_OPINION,
        holders,
        targets,
        NAMED if holders else elsewhere or None,
        None if relevant is None else (str(topic),) * relevant,
    )


def _as_whole_words(text: str, span: Offsets, notes: Notes) -> Offsets:
    """Offsets that were found by searching for "he" may have landed in "the"."""
    start, end = check_offsets(text, *span)
    if not any(_WITHIN_WORD.match(text, at) for at in (start, end)):
        return start, end
    found = re.search(rf"\b{re.escape(text[start:end])}\b", text)
    if not found:
        return start, end
    notes["spans moved from inside a word to where they stand as whole words"] += 1
    return found.span()
