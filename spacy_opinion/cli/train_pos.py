"""`spacy-opinion train-pos`: rebuild the bundled part-of-speech tagger."""

from pathlib import Path
from typing import Annotated

import numpy as np
import spacy
import typer
from spacy.tokens import Doc

from ..corpora.conllu import read_tagged
from ..files import replacing
from .fetch import Assets, BaseUrl, Mirror, open_public_text


def train_pos(
    output: Annotated[Path, typer.Option("--output", "-o", help="The weight file to write.")],
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Train the part-of-speech tagger on UD English EWT, and report its accuracy."""
    from ..models.hashing import hash_string
    from ..models.pos import PosTagger
    from ..models.words import WordReader, Words

    public, vocab = open_public_text(assets, mirror, base_url), spacy.blank("en").vocab

    def read(split: str) -> tuple[Words, list[str]]:
        sentences = list(read_tagged(public.fetch_file(f"ud_ewt/en_ewt-ud-{split}.conllu")))
        words = WordReader(whole_tokens=True)([Doc(vocab, words=texts) for texts, _ in sentences])
        tags = [tag for _, tags in sentences for tag in tags]
        return words, [tags[token] for token in words.tokens]

    splits = {split: read(split) for split in ("train", "dev", "test")}
    data = PosTagger.trained(*splits.pop("train")).to_bytes()
    with replacing(output) as scratch:
        scratch.write_bytes(data)
    typer.echo(f"Wrote {len(data):,} bytes to {output}")
    saved = PosTagger.from_bytes(data, str(output))
    for split, (words, tags) in splits.items():
        is_right = saved.predict(words) == np.array([hash_string(tag) for tag in tags], np.uint64)
        typer.echo(f"Accuracy on {split}: {is_right.mean():.2%} of {len(words):,} words")
