"""`spacy-opinion convert`: labelled files to a DocBin."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..corpora import docbin
from ..corpora.formats import READERS, read_records
from ..corpora.gold import MISALIGNED, Notes, make_gold_doc
from ..errors import OpinionError


def convert(
    files: Annotated[list[Path], typer.Argument(help="Labelled files.", dir_okay=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    form: Annotated[
        str | None,
        typer.Option("--format", help=f"{', '.join(READERS)}. Recognised if left out."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="Keep only the records of this split.")] = None,
    lang: Annotated[str, typer.Option(help="The language of the tokenizer.")] = "en",
) -> None:
    """Convert labelled text to a DocBin for `spacy train` and `spacy evaluate`."""
    docbin.check_name(output)
    nlp, notes = make_blank(lang), Notes({MISALIGNED: 0})

    def make_docs() -> Iterator[Doc]:
        kept = False
        for file in files:
            for record in read_records(file, notes, form):
                found = str(record.source.get("split", "")).strip().lower()
                if split and found != split.lower():
                    where = f"in split {found!r}" if found else "without a split"
                    notes[f"records left out: {where}"] += 1
                    continue
                kept = True
                yield make_gold_doc(nlp, record, notes)
        if not kept:
            raise OpinionError(f"There are no records to convert.{list_notes(+notes)}")

    count = docbin.write(output, make_docs())
    typer.echo(f"Wrote {count:,} Docs to {output}{list_notes(notes)}")


def make_blank(lang: str) -> Language:
    try:
        return spacy.blank(lang.lower())
    except ImportError as error:
        raise OpinionError(f"Cannot load a tokenizer for --lang {lang}: {error}") from None


def list_notes(notes: Notes) -> str:
    return "".join(f"\n  {count:,} {note}" for note, count in notes.items())
