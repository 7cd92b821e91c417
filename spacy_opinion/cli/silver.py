"""`spacy-opinion silver`: the public unlabelled reviews, tagged by a teacher."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..corpora import docbin, unlabelled
from ..corpora.reader import read_docs
from ..files import UNFINISHED
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def silver(
    teacher: Annotated[Path, typer.Argument(help="A trained pipeline.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder of DocBins.")],
    held_out: Annotated[list[Path], typer.Option(help="Labelled text to keep out; repeatable.")],
    words: Annotated[int, typer.Option(min=1, help="How many to tag.")] = 5_000_000,
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Tag public reviews for a student to learn from. Shards that exist already are kept."""
    from ..training.silver import WORDS_A_SHARD, HeldOut, load_teacher, make_shards, tag_together

    nlp = load_teacher(teacher)
    kept_out = HeldOut(doc.text for doc in read_docs(held_out, nlp))
    domains = unlabelled.read_domains(open_public_text(assets, mirror, base_url))
    shares = {name: unlabelled.share_of(name) for name in domains}
    n_shards = -(-words // WORDS_A_SHARD)
    output.mkdir(parents=True, exist_ok=True)
    (output / UNFINISHED).touch()
    for number, reviews in enumerate(islice(make_shards(domains, shares, kept_out), n_shards), 1):
        path = output / f"{number:04}{docbin.SUFFIX}"
        if not path.exists():
            docbin.write(path, tag_together(nlp, reviews))
        typer.echo(f"{path}: {len(reviews):,} reviews, shard {number} of {n_shards}")
    (output / UNFINISHED).unlink()
