"""`spacy-opinion crossval`: the tables of Qi and Chen, for any labelled corpus."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import needing
from ..training.paper_settings import EXPANSION, ITERATIONS, VARIANCE


def crossval(
    corpus: Annotated[Path, typer.Argument(help="A labelled English file, such as a DocBin.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")] = Path("metrics"),
    functions: Annotated[
        bool,
        typer.Option("--functions", help="Compare function types (Table III), not methods."),
    ] = False,
    folds: Annotated[int, typer.Option(help="How many parts the reviews are dealt into.")] = 10,
    seed: Annotated[int, typer.Option(help="For the folds, expansion and self-tagging.")] = 0,
    expansion: Annotated[
        int, typer.Option(min=0, help="The most synonym variants of a labelled sentence.")
    ] = EXPANSION,
    variance: Annotated[float, typer.Option(help="Of the CRF's Gaussian prior.")] = VARIANCE,
    iterations: Annotated[int, typer.Option(min=1, help="The most for L-BFGS.")] = ITERATIONS,
    jobs: Annotated[
        int, typer.Option(min=0, help="Folds at a time, each in a process. 0 is one for each core.")
    ] = 0,
    resume: Annotated[
        bool, typer.Option("--resume", help="Reuse the runs that the output folder holds.")
    ] = False,
) -> None:
    """Compare the CRF, the HMM and the rules in folds by review (Tables IV and V, ablations)."""
    with needing("train"):
        from ..training.crossval import cross_validate
        from ..training.experiment import Settings
    study = "functions" if functions else "methods"
    typer.echo(f"Comparing {study} in {folds} folds of {corpus}", err=True)
    written = cross_validate(
        corpus,
        output,
        study,
        Settings(folds, seed, expansion, variance, iterations),
        jobs=jobs or -1,
        resume=resume,
        on_fold=lambda count: typer.echo(f"{count} of {folds} folds finished", err=True),
    )
    typer.echo(f"Wrote {', '.join(map(str, written))}")
