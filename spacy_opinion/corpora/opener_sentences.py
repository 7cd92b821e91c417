"""OpeNER, in the JSON of SemEval-2022 task 10, as labels of whole sentences."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import OpinionError
from ..records.annotation import NEUTRAL
from ..records.sentence_labels import NO_OPINION, Labels, Offsets
from .articles import check_sentence, make_article
from .gold import Article, Notes, check_polarity
from .lines import read_json_list, reporting


def read(path: Path, notes: Notes) -> Iterator[Article]:
    for number, row in enumerate(read_json_list(path), 1):
        with reporting(path, number, "sentence"):
            text, opinions = row["text"], row["opinions"]
            polarities = {check_polarity(opinion["Polarity"]) for opinion in opinions}
            if len(polarities) > 1:
                notes["sentences with opposite opinions, taken as neutral"] += 1
                polarities = {NEUTRAL}
            labels = Labels(
                bool(opinions),
                polarities.pop() if opinions else NO_OPINION,
                [span for opinion in opinions for span in read_spans(text, opinion["Source"])],
                [span for opinion in opinions for span in read_spans(text, opinion["Target"])],
            )
            sentence = check_sentence(text, [labels], notes)
            article = make_article([sentence], {"id": row.get("sent_id")})
        yield article


def read_spans(text: str, field: Any) -> Iterator[Offsets]:
    """From [[words, ...], ["start:end", ...]]."""
    for words, where in zip(*field, strict=False):
        start, _, end = where.partition(":")
        if not (start.isdecimal() and end.isdecimal()) or text[int(start) : int(end)] != words:
            raise OpinionError(f"{words!r} is not at {where} of the text")
        yield int(start), int(end)
