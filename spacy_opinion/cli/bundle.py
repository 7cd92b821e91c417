"""`spacy-opinion bundle`: a trained pipeline's weights, as the wheel ships them."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..files import replacing


def bundle(
    model: Annotated[Path, typer.Argument(help="A trained pipeline.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The package's weights folder.")],
) -> None:
    """Copy a pipeline's weights to where a bare add_pipe finds them."""
    from ..pipes.tagger import last_tagger
    from ..pipes.trained import TrainedTagger
    from ..weights.bundled import bundled_name

    tagger = last_tagger(spacy.load(model), TrainedTagger)
    path = output / bundled_name(tagger.ready_model().kind, tagger.lang)
    with replacing(path) as scratch:
        scratch.write_bytes(tagger.to_bytes())
    typer.echo(f"Wrote {path.stat().st_size:,} bytes to {path}")
