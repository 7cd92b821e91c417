"""`spacy-opinion prepare-chinese`: what the Chinese `opinion_crf` is trained on."""

from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer

from ..corpora import splits
from ..corpora.gold import Notes
from ..corpora.zh_corpus import load_chinese
from ..errors import needing
from ..files import replacing
from ..lang.zh import dictionary_words, split_characters
from ..training.zh_swaps import vary
from .convert import list_notes
from .fetch import Assets, BaseUrl, Mirror, open_public_text

_CHARACTERS, _TRANSFORMER = 5000, "google-bert/bert-base-chinese"


def prepare_chinese(
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")] = Path("corpus/zh"),
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Convert dimABSA 2024 and the Chinese sample, vary them, and make character vectors."""
    with needing("train"):
        from ..training.vectors import make_vectors

    notes = Notes()
    corpus = load_chinese(open_public_text(assets, mirror, base_url), notes)
    corpus.parts["varied"] = vary(corpus.parts["train"], corpus.parts["sample"])
    notes = sum(splits.save(corpus, output, spacy.blank("zh")).values(), notes)
    for part, records in corpus.parts.items():
        typer.echo(f"{output / part}.spacy: {len(records):,} sentences")
    typer.echo(f"Corpus {corpus.name}: {corpus.description}{list_notes(notes)}")

    # jieba's dictionary brings the characters that the reviews lack, and the company they keep.
    texts = ["、".join(dictionary_words()), *(record.text for record in corpus.parts["varied"])]
    spaced = (" ".join(split_characters(text)) for text in texts)
    words, table = make_vectors(spaced, _CHARACTERS, _TRANSFORMER)
    with replacing(output / "vectors.npz") as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, words=words, vectors=table)
