"""`spacy-opinion vectors`: pretrained word vectors for the small encoder."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..corpora import unlabelled
from ..errors import needing
from ..files import replacing
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def vectors(
    output: Annotated[Path, typer.Option("--output", "-o", help="An .npz file.")],
    size: Annotated[int, typer.Option(min=1000, help="How many words.")] = 45_000,
    transformer: Annotated[str, typer.Option()] = "FacebookAI/roberta-base",
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Make word vectors from the public reviews and a transformer's input embeddings."""
    with needing("train"):
        from ..training.vectors import make_vectors

    domains = unlabelled.read_domains(open_public_text(assets, mirror, base_url))
    words, table = make_vectors(chain(*domains.values()), size, transformer)
    with replacing(output) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, words=words, vectors=table)
    typer.echo(f"{output}: {len(words):,} words")
