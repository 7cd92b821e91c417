"""The `spacy-opinion` command: one module for each subcommand."""

import sys

import typer

from ..errors import OpinionError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def describe() -> None:
    """Find what people think of each part of a product."""


def main() -> None:
    try:
        app(prog_name="spacy-opinion")
    except (OpinionError, OSError) as error:
        sys.exit(f"Error: {error}")
