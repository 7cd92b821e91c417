"""`spacy-opinion adapt`: the bundled model, fitted to a user's own domain."""

import random
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from ..corpora.reader import read_docs
from ..errors import OpinionError
from .convert import list_notes
from .review_texts import Encoding, Sheet, Text, opening, read_review_texts

_MOST_WORDS = 500_000


def adapt(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the pipeline.")],
    reviews: Annotated[
        Path | None, typer.Option(help="Unlabelled reviews, in any form that analyze reads.")
    ] = None,
    labelled: Annotated[Path | None, typer.Option(help="Labelled text to learn from.")] = None,
    dev: Annotated[
        Path | None, typer.Option(help="Other labelled text, to score and calibrate on.")
    ] = None,
    text: Text = None,
    encoding: Encoding = "UTF-8",
    sheet: Sheet = None,
    model: Annotated[str | None, typer.Option(help="A pipeline in place of the bundled.")] = None,
    teacher: Annotated[
        Path | None, typer.Option(help="A more accurate pipeline, to tag the unlabelled reviews.")
    ] = None,
) -> None:
    """Improve the bundled model with your unlabelled reviews, a few labelled ones, or both."""
    from ..analysis.pipeline import prepare_pipeline
    from ..pipes.tagger import predict_beside_gold
    from ..scoring.spans import KINDS, count_matches, scores_by_type
    from ..training import adaptation, calibration
    from ..training.learner import save_pipeline
    from ..training.silver import HeldOut, load_teacher

    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise OpinionError(f"{output} exists already. Name a new folder for the pipeline.")
    nlp, _ = prepare_pipeline(model, None)
    gold, held_out = (list(read_docs(path or [], nlp)) for path in (labelled, dev))
    kept_out, notes = HeldOut(doc.text for doc in held_out), Counter[str]()
    texts = []
    if reviews:
        with opening(reviews, text, encoding, sheet) as source:
            texts = _sample(list(read_review_texts(source, nlp, kept_out, notes)), notes)

    def score(when: str) -> None:
        if held_out:
            scores = scores_by_type(count_matches(predict_beside_gold(nlp, held_out)))
            typer.echo(when + ",".join(f" {k} F {100 * scores[k]['f']:.1f}" for k in KINDS))

    typer.echo(f"{len(texts):,} unlabelled and {len(gold):,} labelled texts{list_notes(notes)}")
    score("Before:")
    with Progress(transient=True) as progress:
        task = progress.add_task("Adapting", total=None)
        adaptation.adapt(
            nlp,
            texts,
            gold,
            teacher=load_teacher(teacher) if teacher else None,
            on_step=lambda done, total: progress.update(task, completed=done, total=total),
        )
    score("After: ")
    if held_out:
        try:
            calibration.calibrate(nlp, held_out)
        except OpinionError as error:
            typer.echo(f"{error} The confidences keep their earlier calibration.")
    save_pipeline(nlp, output)
    typer.echo(f"Wrote {output}. Use it with spacy.load, or with analyze --model.")


def _sample(texts: list[str], notes: Counter[str]) -> list[str]:
    random.Random(0).shuffle(texts)
    n_words = 0
    for kept, text in enumerate(texts):
        if n_words >= _MOST_WORDS:
            notes[f"reviews left out: {_MOST_WORDS:,} words are enough"] = len(texts) - kept
            return texts[:kept]
        n_words += len(text.split())
    return texts
