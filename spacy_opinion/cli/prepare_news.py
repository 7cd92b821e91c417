"""`spacy-opinion prepare-news`: the DocBins of the sentence-level subtasks."""

from functools import cache
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..corpora import docbin
from ..corpora.gold import choose, make_gold_doc
from ..corpora.news_corpus import CORPORA
from .convert import list_notes
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def prepare_news(
    corpora: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(CORPORA)}; all if left out.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")] = Path("corpus/news"),
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Make the sentence-level corpora, with a folder for each language."""
    public, blank = open_public_text(assets, mirror, base_url), cache(spacy.blank)
    names = [choose(name, CORPORA, "The corpus") for name in corpora or CORPORA]
    # Everything is read first, so that a failed download leaves no mix of old and new files.
    for part, articles, notes in [part for name in names for part in CORPORA[name](public)]:
        nlp, file = blank(part.partition("/")[0]), output / f"{part}{docbin.SUFFIX}"
        count = docbin.write(file, (make_gold_doc(nlp, article, notes) for article in articles))
        sentences = sum(len(article.sentences) for article in articles)
        typer.echo(f"{file}: {count:,} Docs, {sentences:,} sentences{list_notes(notes)}")
