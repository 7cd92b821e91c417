"""`spacy-opinion aste`: our models on the published triplet benchmark."""

from pathlib import Path
from typing import Annotated

import typer

from ..files import replacing
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def aste(
    teacher: Annotated[Path, typer.Argument(help="The release's transformer pipeline.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A Markdown file.")],
    folder: Annotated[Path, typer.Option(help="For the models.")] = Path("training/aste"),
    configs: Annotated[Path, typer.Option(help="The project's configs.")] = Path("configs"),
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Train and score on the four sets of ASTE-Data-V2. Models that exist already are kept."""
    from ..training.aste import run_benchmark

    public = open_public_text(assets, mirror, base_url)
    lines = ["| Set | Model | Dev F1 | Test F1 | Extra data |", "|---|---|--:|--:|---|"]
    for name, model, dev, test, extra in run_benchmark(
        public, teacher, configs, folder, typer.echo
    ):
        lines.append(f"| {name} | {model} | {100 * dev:.1f} | {100 * test:.1f} | {extra} |")
        typer.echo(lines[-1])
    with replacing(output) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8")
