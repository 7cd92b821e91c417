"""`spacy-opinion analyze`: a file of reviews to opinions.csv and a summary."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from ..errors import OpinionError


def analyze(
    file: Annotated[
        Path | None, typer.Argument(help="A CSV or TSV file, or text with one review a line.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder to write opinions.csv in.")
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Use the bundled, model-written reviews as the file.")
    ] = False,
    text: Annotated[
        str | None, typer.Option(help="The column of review text. Recognised if left out.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(help="The column of titles. Recognised if left out.")
    ] = None,
    no_title: Annotated[bool, typer.Option("--no-title", help="Analyse no titles.")] = False,
    model: Annotated[
        str | None, typer.Option(help="A trained pipeline to use: its name or its folder.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many aspects the summary shows.")] = 15,
) -> None:
    """Find the opinions in a file of reviews, and sum them up by aspect."""
    if sample == (file is not None):
        raise OpinionError("Give either a file of reviews or --sample.")
    if file and not output:
        raise OpinionError("Name the folder for the results with --output.")
    if title and no_title:
        raise OpinionError("Give either --title or --no-title.")

    # These load polars, which no other command needs.
    from ..analysis import terminal
    from ..analysis.reviews import SAMPLE, open_reviews
    from ..analysis.run import OPINIONS_FILE, run

    gc.freeze()  # or each full collection walks through every imported module again
    reviews = open_reviews(file or SAMPLE, text, False if no_title else title)
    terminal.say(f"Reading {file or 'the bundled sample of model-written reviews'}")
    terminal.show_choices(reviews)
    with terminal.showing_progress(reviews.n_rows) as advance:
        summary = run(reviews, model, output, advance)
    terminal.show_summary(summary, top)
    if output:
        terminal.say(f"Wrote {output / OPINIONS_FILE}")
