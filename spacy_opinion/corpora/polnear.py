"""PolNeAR: an article's text, and a brat file that says who said what in it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import spacy

from ..errors import OpinionError
from ..records.sentence_labels import Labels, Offsets, Sentence, align
from .articles import check_sentence, make_article
from .gold import Article, Notes
from .lines import read_lines, reporting

_blank = cache(spacy.blank)


def read(path: Path, notes: Notes) -> Iterator[Article]:
    """Sources become holders. Whether what they say is an opinion is not labelled."""
    from ..models.sentences import SentenceReader, sentence_offsets  # numba is slow to import

    text_file = find_text(path)
    text = "".join(line for _, line in read_lines(text_file))
    [bounds] = sentence_offsets(SentenceReader("en")([_blank("en").make_doc(text)]))
    holders: dict[Offsets, list[Offsets]] = {where: [] for where in bounds}
    sources = list(_read_sources(path, text))
    around = align(sources, [Sentence(*where) for where in bounds])
    for (start, end), found in zip(sources, around, strict=True):
        if found and not (text[start : found.start] + text[found.end : end]).strip():
            holders[found[:2]].append(
                (max(start - found.start, 0), min(end, found.end) - found.start)
            )
        else:
            notes["sources left out: they run over the end of a sentence"] += 1
    with reporting(text_file, 1):
        sentences = [
            check_sentence(text[start:end], [Labels(holders=spans)], notes)
            for (start, end), spans in holders.items()
        ]
        article = make_article(sentences, {"id": text_file.stem})
    yield article


def find_text(path: Path) -> Path:
    """`attributions/NAME_ANNOTATOR.ann` describes `text/NAME.txt`; brat keeps the two together."""
    apart = path.absolute().parent.parent / "text" / f"{path.stem.rpartition('_')[0]}.txt"
    for file in (apart, path.with_suffix(".txt")):
        if file.is_file() and file != path:
            return file
    raise OpinionError(f"The text of {path} is missing. It belongs in {apart}.")


def _read_sources(path: Path, text: str) -> Iterator[Offsets]:
    for number, line in read_lines(path):
        _, kind, *_ = *line.split(), "", ""
        if kind == "Source":
            with reporting(path, number):
                try:
                    _, where, words = line.rstrip("\n").split("\t", 2)
                    pieces = map(str.split, where.removeprefix(kind).split(";"))
                    spans = [(int(start), int(end)) for start, end in pieces]
                except ValueError:
                    raise OpinionError("expected ID<tab>Source START END<tab>words") from None
                if " ".join(text[start:end] for start, end in spans).split() != words.split():
                    raise OpinionError(f"the text does not have {words!r} at {where}")
            yield from spans
