"""The `spacy-opinion` command: one module for each subcommand."""

import sys

import typer

from ..errors import OpinionError
from .calibrate import calibrate
from .analyze import analyze
from .convert import convert
from .crossval import crossval
from .fetch import fetch
from .prepare import prepare
from .selftag import selftag
from .silver import silver
from .thesaurus import thesaurus
from .vectors import vectors
from .train_pos import train_pos

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(analyze)
app.command()(convert)
app.command()(fetch)
app.command()(prepare)
app.command()(selftag)
app.command()(crossval)
app.command()(train_pos)
app.command()(thesaurus)
app.command()(calibrate)
app.command()(silver)
app.command()(vectors)


@app.callback()
def describe() -> None:
    """Find what people think of each part of a product."""


def main() -> None:
    try:
        app(prog_name="spacy-opinion")
    except (OpinionError, OSError) as error:
        sys.exit(f"Error: {error}")
