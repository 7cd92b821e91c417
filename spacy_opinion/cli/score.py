"""`spacy-opinion score`: a model's figures, with the name of the corpus that gave them."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer

from ..corpora.reader import read_docs
from ..corpora.splits import identify
from ..errors import OpinionError
from ..files import replacing
from .convert import make_blank

_CARD_SCORES = re.compile(r"(?s)(?<=<!-- scores -->\n).*?(?=<!-- end -->)")


def score(
    model: Annotated[
        str, typer.Argument(help="A trained pipeline, or a bundled component such as opinion_crf.")
    ],
    labelled: Annotated[Path, typer.Argument(help="A labelled file, such as a DocBin.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A JSON file.")] = None,
    record: Annotated[
        bool, typer.Option("--record", help="Also write the result into the pipeline's meta.json.")
    ] = False,
    card: Annotated[
        Path | None, typer.Option(help="A model card, whose table of scores is written anew.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of a bundled component.")] = "en",
) -> None:
    """Print precision, recall and F over exact character spans, and the calibration error."""
    from ..pipes.tagger import predict_beside_gold
    from ..scoring.calibration import calibration_error, judge_confidences
    from ..scoring.spans import count_matches, scores_by_type

    meta = Path(model) / "meta.json"
    if record and not meta.is_file():
        raise OpinionError(f"--record needs a pipeline's folder, and {model!r} is none.")
    if card and not _CARD_SCORES.search(card.read_text("utf-8")):
        raise OpinionError(f"{card} lacks the lines <!-- scores --> and <!-- end -->.")
    nlp = make_blank(lang)
    if nlp.has_factory(model):
        nlp.add_pipe(model)
    else:
        nlp = spacy.load(model)
    pairs = predict_beside_gold(nlp, list(read_docs(labelled, nlp)))
    corpus, by_type = identify(labelled), scores_by_type(count_matches(pairs))
    error = calibration_error(*judge_confidences(pairs))

    heading = f"{corpus['name']} {corpus['description']}".strip()
    typer.echo(f"{model} on {heading}\n{'':12}{'P':>7}{'R':>7}{'F':>7}")
    for kind, scores in by_type.items():
        typer.echo(f"{kind:12}" + "".join(f"{100 * value:7.1f}" for value in scores.values()))
    typer.echo(f"Expected calibration error: {error:.3f}")
    result = {"corpus": corpus, "scores": by_type, "calibration_error": error}
    if output:
        _write_json(output, {"model": model, **result})
    if record:
        about = {"description": f"An opinion tagger, scored on {heading}.", "evaluation": result}
        _write_json(meta, json.loads(meta.read_bytes()) | about)
    if card:
        _write_card(card, by_type, error)


def _write_card(path: Path, by_type: dict[str, dict[str, float]], error: float) -> None:
    table = "| | Precision | Recall | F1 |\n|---|--:|--:|--:|\n"
    for kind, scores in by_type.items():
        table += f"| {kind} |" + "".join(f" {100 * v:.1f} |" for v in scores.values()) + "\n"
    table += f"\nThe expected calibration error of `confidence` is {error:.3f}.\n"
    with replacing(path) as scratch:
        scratch.write_text(_CARD_SCORES.sub(lambda _: table, path.read_text("utf-8")), "utf-8")


def _write_json(path: Path, data: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(data, indent=2) + "\n", "utf-8")
