"""News JSONL: a document on each line, with one or more passes of labels for each sentence."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.sentence_labels import AUTHOR, EARLIER, NAMED, NO_OPINION, Labels
from .articles import check_sentence, make_article
from .gold import Article, Notes, check_polarity, choose
from .lines import read_json_lines, reporting


def read(path: Path, notes: Notes) -> Iterator[Article]:
    for number, row in read_json_lines(path):
        with reporting(path, number):
            topic = row.get("topic") and row["topic"].strip()
            sentences = [
                check_sentence(s["text"], [_parse(labels, topic) for labels in s["labels"]], notes)
                for s in row["sentences"]
            ]
            article = make_article(sentences, {"id": row.get("doc_id"), **row, "topic": topic})
        yield article


def _parse(fields: dict[str, Any], topic: str | None) -> Labels:
    opinionated, relevant = fields["opinionated"], fields.get("relevant")
    if type(opinionated) is not bool or not isinstance(relevant, bool | None):
        raise OpinionError("'opinionated' and 'relevant' must be true or false")
    if relevant is not None and not topic:
        raise OpinionError("'relevant' needs the document's 'topic'")
    polarity, holders = fields.get("polarity"), fields.get("holders")
    if polarity and not opinionated:
        raise OpinionError(f"a sentence has the polarity {polarity!r}, but is not opinionated")
    elsewhere = fields.get("holder_elsewhere")
    elsewhere = elsewhere and choose(elsewhere, (AUTHOR, EARLIER), "'holder_elsewhere'")
    return Labels(
        opinionated,
        check_polarity(polarity) if polarity else None if opinionated else NO_OPINION,
        holders,
        fields.get("targets"),
        NAMED if holders else elsewhere or None,
        None if relevant is None else (str(topic),) * relevant,
    )
