"""Unlabelled reviews for the training commands, read as `analyze` reads them."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from ..training.silver import HeldOut


def read_review_texts(
    path: Path, text: str | None, kept_out: "HeldOut | None", notes: Counter[str]
) -> Iterator[str]:
    """Each review's text, without its title. Those left out are counted in `notes`."""
    # These load polars, which most commands do not need.
    from ..analysis.reviews import Reviews
    from ..analysis.settings import Settings
    from ..analysis.source import Source

    settings = Settings(text=text, title=False, id=False, date=False, rating=False, product=False)
    with TemporaryDirectory() as scratch:
        reviews = Reviews(Source(path, settings, Path(scratch), Path(scratch)), day_first=None)
        column = reviews.columns.text
        for note in (f"Reading the column {column!r} of {path}.", *reviews.source.notes):
            typer.echo(note, err=True)
        texts = (review for _, batch in reviews.batches() for review in batch[column].cast(str))
        for review, is_duplicate in zip(texts, reviews.facts["is_duplicate"], strict=True):
            if is_duplicate:
                notes["duplicate reviews"] += 1
            elif not review or review.isspace():
                notes["empty reviews"] += 1
            elif kept_out is not None and not kept_out.remove_from(review):
                notes["reviews left out: they have a held-out sentence"] += 1
            else:
                yield review
