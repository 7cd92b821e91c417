"""`spacy-opinion calibrate`: confidences that mean what they say."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..corpora.reader import read_docs


def calibrate(
    model: Annotated[Path, typer.Argument(help="A trained pipeline, which is updated in place.")],
    labelled: Annotated[Path, typer.Argument(help="Labelled text that it was not trained on.")],
) -> None:
    """Fit a pipeline's confidences to how often its opinions are right."""
    from ..pipes.tagger import last_tagger
    from ..pipes.trained import TrainedTagger
    from ..training import calibration

    nlp = spacy.load(model)
    before, after = calibration.calibrate(nlp, list(read_docs(labelled, nlp)))
    tagger = last_tagger(nlp, TrainedTagger)
    tagger.to_disk(model / tagger.name)
    typer.echo(f"Expected calibration error on {labelled}: {before:.3f} before, {after:.3f} after")
