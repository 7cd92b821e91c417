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
    header = "| Set | Model | `min_confidence` | Dev F1 | Test F1 | Extra data |"
    lines = [header, "|---|---|--:|--:|--:|---|"]
    for row in run_benchmark(public, teacher, configs, folder, typer.echo):
        scores = f"{row.min_confidence} | {100 * row.dev:.1f} | {100 * row.test:.1f}"
        lines.append(f"| {row.name} | {row.model} | {scores} | {row.extra_data} |")
        typer.echo(lines[-1])
    with replacing(output) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8")
