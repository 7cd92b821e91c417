"""`spacy-opinion thesaurus`: rebuild the bundled table of synonyms."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import smart_open
import typer

from ..corpora import wordnet
from ..corpora.lines import read_lines
from ..errors import needing
from ..files import replacing
from ..records.annotation import NEGATIVE, POSITIVE

_HEADER = """\
Written by `spacy-opinion thesaurus`. Columns: part of speech, polarity, name, synonyms.
A row without synonyms is a compound whose words are never replaced one by one.

Polarities: Opinion Lexicon by Bing Liu (http://www.cs.uic.edu/~liub), licensed under
CC BY 4.0 International (http://creativecommons.org/licenses/by/4.0/).

The words are selected and regrouped from WordNet 3.0, whose licence follows.
"""


def thesaurus(
    reviews: Annotated[
        list[Path], typer.Argument(help="Files of review text, or folders of them.", exists=True)
    ],
    lexicon: Annotated[
        Path, typer.Option(help="The folder of positive-words.txt and negative-words.txt.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write.")],
    database: Annotated[
        Path, typer.Option("--wordnet", help="The folder of WordNet 3.0's database files.")
    ] = Path("/usr/share/wordnet"),
) -> None:
    """Derive the synonym table from WordNet, keeping the senses that reviewers use."""
    with needing("train"):
        from ..training.synonym_groups import derive_groups
        from ..training.usage import Usage

    polarities = {
        line.strip(): polarity
        for polarity in (POSITIVE, NEGATIVE)
        for _, line in read_lines(lexicon / f"{polarity}-words.txt")
        if not line.startswith(";")
    }
    synsets, uses = list(wordnet.read_synsets(database)), wordnet.count_uses(database)
    groups = derive_groups(synsets, uses, Usage(_read_text(reviews)), polarities)
    header = [*_HEADER.splitlines(), "", *wordnet.read_licence(database)]
    lines = [*(f"# {line}".rstrip() for line in header), *(group.to_line() for group in groups)]
    with replacing(output) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8")
    typer.echo(f"Wrote {sum(len(group.words) > 1 for group in groups):,} groups to {output}")


def _read_text(paths: list[Path]) -> Iterator[str]:
    # Only runs of ASCII letters are counted, so CSV and JSONL serve as they are.
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            with smart_open.open(file, encoding="utf-8", errors="replace") as lines:
                yield from lines
