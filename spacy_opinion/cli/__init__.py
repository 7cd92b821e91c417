"""The `spacy-opinion` command: one module for each subcommand."""

import sys

import typer

from ..errors import OpinionError
from .convert import convert
from .fetch import fetch
from .prepare import prepare

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(convert)
app.command()(fetch)
app.command()(prepare)


@app.callback()
def describe() -> None:
    """Find what people think of each part of a product."""


def main() -> None:
    try:
        app(prog_name="spacy-opinion")
    except (OpinionError, OSError) as error:
        sys.exit(f"Error: {error}")
