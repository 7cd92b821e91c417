"""Unlabelled text for the other commands, read as `analyze` reads it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from spacy.language import Language

if TYPE_CHECKING:  # these load polars or numba, which most commands do not need
    from ..analysis.source import Source
    from ..training.silver import HeldOut

Text = Annotated[str | None, typer.Option(help="A table's column of text. Recognised if left out.")]
Encoding = Annotated[str, typer.Option(help="That of the unlabelled text.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]


@contextmanager
def opening(path: Path, text: str | None, encoding: str, sheet: str | None) -> Iterator["Source"]:
    """The table, in which only the column of text has a role."""
    from ..analysis.settings import Settings
    from ..analysis.source import Source

    settings = Settings(
        text=text,
        title=False,
        id=False,
        date=False,
        rating=False,
        product=False,
        encoding=encoding,
        sheet=sheet,
    )
    with TemporaryDirectory() as scratch:
        source = Source(path, settings, Path(scratch), Path(scratch))
        for note in (f"Reading the column {source.columns.text!r} of {path}.", *source.notes):
            typer.echo(note, err=True)
        yield source


def read_review_texts(
    source: "Source", nlp: Language, kept_out: "HeldOut | None", notes: Counter[str]
) -> Iterator[str]:
    """Each review's text, without its title. Those left out are counted in `notes`."""
    from ..analysis.language import find_foreign_language
    from ..analysis.reviews import Reviews

    reviews = Reviews(source, day_first=None)
    column = reviews.columns.text
    texts = (review for _, batch in reviews.batches() for review in batch[column].cast(str))
    for review, is_duplicate in zip(texts, reviews.facts["is_duplicate"], strict=True):
        if is_duplicate:
            notes["duplicate reviews"] += 1
        elif not review or review.isspace():
            notes["empty reviews"] += 1
        elif find_foreign_language(review, nlp):
            notes[f"reviews left out: their language is not {nlp.lang!r}"] += 1
        elif kept_out is not None and not kept_out.remove_from(review):
            notes["reviews left out: they have a held-out sentence"] += 1
        else:
            yield review
