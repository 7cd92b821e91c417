"""`spacy-opinion sentences`: Meng and Wang's tables, for both Chinese scripts and English."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..files import replacing


def sentences(
    corpus: Annotated[Path, typer.Argument(help="The folder that prepare-news wrote.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")] = Path("metrics"),
) -> None:
    """Train and score the sentence components, and write sentences.md and sentences.json."""
    from ..training.sentence_results import measure_all
    from ..training.sentence_tables import sentences_markdown

    results = measure_all(corpus, typer.echo)
    texts = {"json": json.dumps(results, indent=2) + "\n", "md": sentences_markdown(results)}
    for suffix, text in texts.items():
        with replacing(output / f"sentences.{suffix}") as scratch:
            scratch.write_text(text, "utf-8")
    typer.echo(f"Wrote {output / 'sentences.md'}")
