"""`spacy-opinion prepare`: the project's training, development and test DocBins."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..corpora import splits
from ..corpora.download import UnreachableError
from .convert import list_notes
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def prepare(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")] = Path("corpus"),
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
    sample: Annotated[
        bool, typer.Option("--sample", help="Use the bundled sample, and download nothing.")
    ] = False,
    release: Annotated[
        bool, typer.Option("--release", help="Add extra.spacy, and never fall back to the sample.")
    ] = False,
) -> None:
    """Join the project's labels to the public reviews; without a network, use the sample."""
    if sample:
        corpus = splits.load_sample(assets)
    elif release:
        corpus = splits.load_release(open_public_text(assets, mirror, base_url))
    else:
        try:
            corpus = splits.load_public(open_public_text(assets, mirror, base_url))
        except UnreachableError as error:
            typer.echo(
                f"{error}\nThe public text cannot be reached, so the bundled model-written sample "
                "stands in. Scores on it say little about real reviews.",
                err=True,
            )
            corpus = splits.load_sample(assets)
    notes = splits.save(corpus, output, spacy.blank("en"))
    typer.echo(f"Corpus {corpus.name}: {corpus.description}")
    for part, records in corpus.parts.items():
        typer.echo(f"{output / part}.spacy: {len(records):,} sentences{list_notes(notes[part])}")
