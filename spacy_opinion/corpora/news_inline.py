"""The inline form of news: `# topic`, then lines such as `Y NEG [Li|H] attacked [the plan|T].`"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..errors import OpinionError
from ..records.annotation import NEGATIVE, NEUTRAL, POSITIVE
from ..records.sentence_labels import AUTHOR, EARLIER, NAMED, NO_OPINION, Labels
from .articles import check_sentence, make_article
from .gold import Article, Notes
from .inline import take_marks
from .lines import read_lines, reporting

HEAD = re.compile(r"([YN])\s+(?:-|(POS|NEG|NEU)(/[AE])?)(?:\s+|$)", re.IGNORECASE)
POLARITIES = {"POS": POSITIVE, "NEG": NEGATIVE, "NEU": NEUTRAL}
_ELSEWHERE = {"/A": AUTHOR, "/E": EARLIER}


def read(path: Path, notes: Notes) -> Iterator[Article]:
    for (first, heading), *lines in _read_documents(path):
        with reporting(path, first):
            topic = heading.lstrip("#").strip()
            if not heading.startswith("#") or not topic:
                raise OpinionError("a document must start with a line `# its topic`")
        sentences = []
        for number, line in lines:
            with reporting(path, number):
                head, marked = split_head(line)
                text, marks = take_marks(marked)
                sentences.append(check_sentence(text, [make_labels(head, marks, topic)], notes))
        with reporting(path, first):
            source = {"id": f"{path.stem}:{first}", "domain": path.stem, "topic": topic}
            article = make_article(sentences, source)
        yield article


def split_head(line: str) -> tuple[re.Match[str], str]:
    head = HEAD.match(line)
    if not head:
        raise OpinionError(
            "a sentence must start with Y or N, and then -, POS, NEG or NEU, which may end in /A "
            f"or /E; this one starts with {line[:12]!r}"
        )
    return head, line[head.end() :]


def make_labels(head: re.Match[str], marks: Iterable[tuple[int, int, str]], topic: str) -> Labels:
    relevance, polarity, elsewhere = (part.upper() for part in head.groups(""))
    spans: dict[str, list[tuple[int, int]]] = {"H": [], "T": []}
    for start, end, mark in marks:
        if mark.strip().upper() not in spans:
            raise OpinionError(f"{mark!r} is an unknown mark; use H for a holder or T for a target")
        spans[mark.strip().upper()].append((start, end))
    return Labels(
        bool(polarity),
        POLARITIES.get(polarity, NO_OPINION),
        spans["H"],
        spans["T"],
        NAMED if spans["H"] else _ELSEWHERE.get(elsewhere),
        (topic,) if relevance == "Y" else (),
    )


def _read_documents(path: Path) -> Iterator[list[tuple[int, str]]]:
    """Each topic line opens a document, so blank lines may come anywhere or not at all."""
    topics_seen = 0

    def count_topics(line: tuple[int, str]) -> int:
        nonlocal topics_seen
        topics_seen += line[1].startswith("#")
        return topics_seen

    lines = ((number, line.strip()) for number, line in read_lines(path) if line.strip())
    return (list(document) for _, document in groupby(lines, count_topics))
