"""`spacy-opinion topics suggest`: a first pattern for a topic, to be edited."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..analysis.delimited import TextFile
from ..errors import OpinionError
from ..files import replacing
from ..lang.topic_file import check_topics, format_topic, format_topics, parse_topics
from .review_texts import Encoding, Sheet, Text, opening

topics = typer.Typer(no_args_is_help=True, help="Write topic files for opinion_relevance.")


@topics.command()
def suggest(
    description: Annotated[str, typer.Argument(help="The topic in a line, like a headline.")],
    documents: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Folders with a document in each .txt file, or files with one in each row or line."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A topic file to start, or to add to.")
    ] = None,
    name: Annotated[str, typer.Option(help="The topic's name; its description if left out.")] = "",
    text: Text = None,
    encoding: Encoding = "UTF-8",
    sheet: Sheet = None,
) -> None:
    """Draft patterns from a topic's description, with similar words from your documents."""
    from ..training.drafting import Drafter  # numba is slow to import

    name = " ".join((name or description).split())
    kept = output.read_bytes() if output and output.exists() else b""
    if name in parse_topics(kept, str(output)):
        raise OpinionError(f"{output} has a topic {name!r} already. Delete it, or set --name.")
    nlp = spacy.blank("zh" if re.search("[一-鿿]", description) else "en")
    texts = chain.from_iterable(_read(path, text, encoding, sheet) for path in documents or ())
    draft = Drafter(nlp, texts).draft(description)
    typer.echo(f"Documents on the topic: {draft.on_topic:,} of {draft.read:,}", err=True)
    if output:
        start = kept.rstrip() + b"\n" if kept.strip() else format_topics({}).encode()
        with replacing(output) as scratch:
            scratch.write_bytes(start + format_topic(name, draft.patterns).encode())
    typer.echo(format_topics(check_topics({name: draft.patterns})), nl=False)


def _read(path: Path, text: str | None, encoding: str, sheet: str | None) -> Iterator[str]:
    if path.is_dir() and (files := sorted(path.rglob("[!.]*.[tT][xX][tT]"))):
        for file in files:
            lines = TextFile(file, encoding, is_gzipped=False).lines()
            yield "\n".join(line.rstrip("\r\n") for line in lines)
        return
    with opening(path, text, encoding, sheet) as source:
        for rows in source.batches():
            yield from map(str, rows[source.columns.text].drop_nulls())
