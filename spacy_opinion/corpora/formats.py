"""The formats of labelled files, and how to tell them apart."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..errors import OpinionError
from . import (
    aste,
    dimabsa,
    inline,
    jsonl,
    label_studio,
    news,
    news_inline,
    newssd,
    nlpcc,
    opener_sentences,
    paper,
    polnear,
    prodigy,
    published,
)
from .gold import Article, Notes, Record
from .lines import read_json_lines, read_lines

READERS: dict[str, Callable[[Path, Notes], Iterator[Record | Article]]] = {
    "jsonl": jsonl.read,
    "inline": inline.read,
    "paper": paper.read,
    "aste": aste.read,
    "prodigy": prodigy.read,
    "label-studio": label_studio.read,
    **published.READERS,
    "dimabsa": dimabsa.read,
    "news": news.read,
    "news-inline": news_inline.read,
    "nlpcc": nlpcc.read,
    "newssd": newssd.read,
    "polnear": polnear.read,
    "opener": opener_sentences.read,
}
_BY_SUFFIX = {".xml": "nlpcc", ".ann": "polnear"}
_CHOICES = ", ".join(READERS)


def read_records(path: Path, notes: Notes, form: str | None = None) -> Iterator[Record | Article]:
    """The file's records. `notes` counts whatever had to be left out or guessed."""
    form = (form or _recognise(path)).lower().replace("_", "-")
    if form not in READERS:
        raise OpinionError(f"There is no format {form!r}. Use one of {_CHOICES}.")
    return READERS[form](path, notes)


def _recognise(path: Path) -> str:
    if path.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[path.suffix.lower()]
    first = next((line.strip() for _, line in read_lines(path) if line.strip()), None)
    if first is None:
        raise OpinionError(f"{path} is empty.")
    if re.match(r"\[\s*(\{|\]?$)", first):
        is_opener = any('"Polar_expression"' in line for _, line in read_lines(path))
        return "opener" if is_opener else "label-studio"
    if first.startswith("{"):
        for _, row in read_json_lines(path):
            if "sentences" in row and "text" not in row:
                return "news"
            ours = "opinions" in row or "aspects" in row
            if ours != ("spans" in row or "relations" in row):
                return "jsonl" if ours else "prodigy"
    else:
        # The first lines may be a title or an unlabelled sentence, which show no format.
        for _, line in read_lines(path):
            if first.startswith("#") and news_inline.HEAD.match(line.strip()):
                return "news-inline"
            signs = {
                "newssd": newssd.HEADER.search(line),
                "aste": f"{aste.SEPARATOR}[" in line.replace(" ", ""),
                "inline": inline.MARKED_SPAN.search(line),
                "paper": line.strip() and all(map(paper.TAGGED_WORD.fullmatch, line.split())),
            }
            shown = [form for form, sign in signs.items() if sign]
            if len(shown) == 1:
                return shown[0]
    raise OpinionError(
        f"Cannot tell how {path} is labelled. Name its format with `spacy-opinion convert "
        f"--format`: {_CHOICES}."
    )
