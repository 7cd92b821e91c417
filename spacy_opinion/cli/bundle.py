"""`spacy-opinion bundle`: a trained pipeline's weights, as the wheel ships them."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..errors import OpinionError
from ..files import replacing


def bundle(
    model: Annotated[Path, typer.Argument(help="A trained pipeline.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The package's weights folder.")],
) -> None:
    """Copy a pipeline's weights to where a bare add_pipe finds them."""
    from ..pipes.weighted import Weighted
    from ..weights.bundled import bundled_name

    pipeline: list[tuple[str, object]] = list(spacy.load(model).pipeline)
    pipes = [pipe for _, pipe in pipeline if isinstance(pipe, Weighted)]
    if not pipes:
        raise OpinionError(f"{model} has no trained opinion component.")
    for name, pipe in {bundled_name(p.ready_model().kind, p.lang): p for p in pipes}.items():
        with replacing(output / name) as scratch:
            scratch.write_bytes(pipe.to_bytes())
        typer.echo(f"Wrote {(output / name).stat().st_size:,} bytes to {output / name}")
