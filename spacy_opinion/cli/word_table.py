"""`spacy-opinion word-table`: rebuild what the sentence models know of a language's words."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import OpinionError, needing
from ..files import replacing
from .fetch import Assets, BaseUrl, Mirror, open_public_text

# For each language: the encoding, the positive words and the negative words.
_LEXICONS = {
    "en": ("latin-1", "opinion_lexicon/positive-words.txt", "opinion_lexicon/negative-words.txt"),
    "zh": ("cp950", "ntusd/正面詞無重複_9365詞.txt", "ntusd/負面詞無重複_11230詞.txt"),
}


def word_table(
    lang: Annotated[str, typer.Argument(help="en (needs the transformer extra) or zh.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The package's weights folder.")],
    assets: Assets = Path("assets"),
    mirror: Mirror = "",
    base_url: BaseUrl = "",
) -> None:
    """Reduce pretrained word vectors and an opinion lexicon to the bundled word table."""
    from .. import weights
    from ..models.word_table import KIND
    from ..weights.bundled import bundled_name

    with needing("train"):
        from ..training.word_table import make_word_table

    if lang not in _LEXICONS:
        raise OpinionError(f"There are lexicons for {' and '.join(_LEXICONS)}, not for {lang!r}.")
    public, (encoding, *names) = open_public_text(assets, mirror, base_url), _LEXICONS[lang]
    signs = {
        line.strip(): sign
        for name, sign in zip(names, (1, -1), strict=True)
        for line in public.fetch_file(name).read_text(encoding, "replace").splitlines()
        if line.strip() and not line.startswith(";")
    }
    table = make_word_table(lang, signs)
    path = output / bundled_name(KIND, lang)
    with replacing(path) as scratch:
        scratch.write_bytes(weights.dumps(KIND, table))
    typer.echo(f"Wrote {len(table['keys']):,} words, in {path.stat().st_size:,} bytes, to {path}")
