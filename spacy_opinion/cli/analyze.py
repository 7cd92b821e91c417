"""`spacy-opinion analyze`: a file of reviews to opinions, categories and a report."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import OpinionError

_COLUMNS, _READING = "Columns (recognised if left out; 'none' to do without)", "Reading"


def _option(help: str, panel: str | None = None) -> Any:
    return typer.Option(help=help, rich_help_panel=panel, show_default=False)


def analyze(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="CSV, TSV, Excel, JSON Lines, Parquet or text with one review a line; a folder "
            "of such files; or - for standard input."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder for the results.")
    ] = None,
    sample: Annotated[
        bool, typer.Option("--sample", help="Use the bundled, model-written reviews as the file.")
    ] = False,
    text: Annotated[str | None, _option("The reviews' text.", _COLUMNS)] = None,
    title: Annotated[str | None, _option("Their titles, analysed too.", _COLUMNS)] = None,
    id: Annotated[str | None, _option("Their identifiers.", _COLUMNS)] = None,
    date: Annotated[str | None, _option("Their dates, for trends.", _COLUMNS)] = None,
    rating: Annotated[str | None, _option("Their star ratings.", _COLUMNS)] = None,
    product: Annotated[str | None, _option("What each is about.", _COLUMNS)] = None,
    by: Annotated[str | None, _option("What to compare, in place of products.", _COLUMNS)] = None,
    day_first: Annotated[
        bool | None,
        typer.Option(
            "--day-first/--month-first",
            help="How to read 01/02/2024, where no other date shows it.",
            rich_help_panel=_READING,
        ),
    ] = None,
    encoding: Annotated[str, _option("That of a text file, if not UTF-8.", _READING)] = "UTF-8",
    sheet: Annotated[str | None, _option("The sheet of a workbook.", _READING)] = None,
    model: Annotated[str | None, _option("A trained pipeline: its name or its folder.")] = None,
    lang: Annotated[str | None, _option("The bundled model: en (the default) or zh.")] = None,
    categories: Annotated[Path | None, _option("Your own or an edited categories.txt.")] = None,
    format: Annotated[str, _option("Of the opinions: csv (the default), parquet, jsonl.")] = "csv",
    top: Annotated[int, typer.Option(min=1, help="How many categories the summary shows.")] = 15,
    jobs: Annotated[int | None, _option("How many processes. The default is one a core.")] = None,
    scheduler: Annotated[str | None, _option("The address of a Dask scheduler to run on.")] = None,
) -> None:
    """Find the opinions in a file of reviews, group them into categories, and write a report."""
    if sample == (file is not None):
        raise OpinionError("Give either a file of reviews or --sample.")
    if file and not output:
        raise OpinionError("Name the folder for the results with --output.")

    # These load polars, which no other command needs.
    from ..analysis import terminal
    from ..analysis.run import running
    from ..analysis.settings import Settings
    from ..analysis.source import SAMPLE

    gc.freeze()  # or each full collection walks through every imported module again
    optional = {"title": title, "id": id, "date": date, "rating": rating, "product": product}
    roles: dict[str, Any] = {
        role: False if name and name.lower() == "none" else name
        for role, name in {**optional, "by": by}.items()
    }
    settings = Settings(
        text=text,
        **roles,
        day_first=day_first,
        encoding=encoding,
        sheet=sheet,
        model=model,
        lang=lang,
        categories=categories,
        format=format,
        jobs=jobs,
        scheduler=scheduler,
    )
    if sample:
        terminal.say("The sample's reviews are model-written, and its products invented.")
    with running(file or SAMPLE, output, settings, terminal.watching) as result:
        terminal.show_summary(result, top)
