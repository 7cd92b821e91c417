"""The `spacy-opinion` command: one module for each subcommand.

Commands import the models when they run, since numba is slow to import and `--help` needs none.
"""

import sys

import typer

from ..errors import OpinionError
from .adapt import adapt
from .analyze import analyze
from .aste import aste
from .bundle import bundle
from .calibrate import calibrate
from .convert import convert
from .crossval import crossval
from .fetch import fetch
from .prepare import prepare
from .prepare_chinese import prepare_chinese
from .prepare_news import prepare_news
from .score import score
from .selftag import selftag
from .sentences import sentences
from .silver import silver
from .thesaurus import thesaurus
from .topics import topics
from .train_pos import train_pos
from .vectors import vectors
from .word_table import word_table

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (analyze, adapt, convert, score, calibrate, selftag, crossval):
    app.command()(command)
for step in (
    prepare,
    prepare_news,
    prepare_chinese,
    fetch,
    silver,
    vectors,
    word_table,
    bundle,
    aste,
    sentences,
    train_pos,
    thesaurus,
):
    app.command(rich_help_panel="Steps of project.yml")(step)
app.add_typer(topics, name="topics")


@app.callback()
def describe() -> None:
    """Find what people think of each part of a product."""


def main() -> None:
    try:
        app(prog_name="spacy-opinion")
    except (OpinionError, OSError) as error:
        sys.exit(f"Error: {error}")
