"""`spacy-opinion fetch`: public text at its pinned commit."""

from pathlib import Path
from typing import Annotated

import typer

from ..corpora.public import PublicText

# These two are strings because project.yml passes an unset variable as "".
Mirror = Annotated[str, typer.Option(help="A local copy of the public text, read instead.")]
BaseUrl = Annotated[str, typer.Option(help="A server to download from in place of GitHub.")]
Assets = Annotated[Path, typer.Option(help="The project's assets folder.")]


def fetch(
    sources: Annotated[list[str], typer.Argument(help="Names from assets/sources.tsv.")],
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Download public text into assets/public, and verify its checksums."""
    public = open_public_text(assets, mirror, base_url)
    for source in sources:
        files = public.fetch_source(source)
        licence = public.sources[source]["licence"]
        typer.echo(f"{source}: {len(files)} files verified (licence: {licence})")


def open_public_text(assets: Path, mirror: str, base_url: str) -> PublicText:
    return PublicText(assets, Path(mirror).expanduser() if mirror else None, base_url or None)
