"""`spacy-opinion selftag`: a few labelled sentences and many reviews to a larger corpus."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import spacy
import typer
from confection import ConfigValidationError
from spacy.tokens import Doc
from spacy.util import load_config

from ..corpora import docbin
from ..corpora.reader import read_docs
from ..errors import OpinionError
from .convert import list_notes
from .review_texts import Encoding, Sheet, Text, opening, read_review_texts


def selftag(
    labelled: Annotated[Path, typer.Argument(help="A labelled file, such as a DocBin.")],
    unlabelled: Annotated[Path, typer.Argument(help="Reviews, in any form that analyze reads.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    model: Annotated[str, typer.Option(help="crf, hmm, or a training config (.cfg).")] = "crf",
    text: Text = None,
    encoding: Encoding = "UTF-8",
    sheet: Sheet = None,
    held_out: Annotated[
        list[Path] | None, typer.Option(help="Dev or test data to keep out; repeatable.")
    ] = None,
    expansion: Annotated[
        int, typer.Option(min=0, help="The most synonym variants of a labelled sentence.")
    ] = 0,
    seed: Annotated[int, typer.Option(help="For dealing sentences into the three groups.")] = 0,
) -> None:
    """Write the labelled Docs, and each new sentence that two of three models tag alike."""
    # These load numba, which most commands do not need.
    from ..training.selftag import Round, self_tag
    from ..training.silver import HeldOut

    docbin.check_name(output)
    if output.resolve() in [path.resolve() for path in (labelled, *(held_out or ()))]:
        raise OpinionError(f"{output} is an input too. Name another file for the output.")
    try:
        config = load_config(model) if model.lower().endswith(".cfg") else None
    except ConfigValidationError as error:
        raise OpinionError(f"{model} is not a valid config: {error}") from None
    nlp = spacy.blank(config.get("nlp", {}).get("lang", "en") if config else "en")
    docs = list(read_docs(labelled, nlp))
    kept_out = HeldOut(doc.text for doc in read_docs(held_out or [], nlp))

    known, sentences, notes = {doc.text for doc in docs}, [], Counter[str]()
    with opening(unlabelled, text, encoding, sheet) as source:
        reviews = list(read_review_texts(source, nlp, kept_out if held_out else None, notes))
    for review in reviews:
        for sentence in _cut(nlp.make_doc(review)):
            if sentence in known:
                notes["sentences left out: repeated, or labelled already"] += 1
            elif held_out and not kept_out.remove_from(sentence):
                notes["sentences left out: held out"] += 1
            else:
                known.add(sentence)
                sentences.append(sentence)
    if not sentences:
        raise OpinionError(f"{unlabelled} has no new sentences to tag.{list_notes(notes)}")

    def show(done: Round) -> None:
        typer.echo(f"Round {done.number}: {done.accepted:,} accepted, {done.left:,} left", err=True)

    typer.echo(f"Training on {len(docs):,} Docs to tag {len(sentences):,} sentences", err=True)
    tagged = self_tag(
        docs, sentences, config or model, expansion=expansion, seed=seed, on_round=show
    )
    docbin.write(output, [*docs, *tagged.docs])
    notes["sentences rejected: no two models agreed"] = len(tagged.rejected)
    typer.echo(
        f"Wrote {len(docs):,} labelled and {len(tagged.docs):,} self-tagged Docs to {output}"
        f"{list_notes(notes)}"
    )


def _cut(review: Doc) -> Iterator[str]:
    """The sentences that the models would read one at a time."""
    from ..models.words import WordReader

    words, text = WordReader()([review]), review.text
    for first, last in pairwise(words.sentences):
        yield text[words.starts[first] : words.ends[last - 1]]
