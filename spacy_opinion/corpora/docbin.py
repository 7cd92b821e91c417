"""Gold Docs in spaCy's own `.spacy` files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import OpinionError
from ..files import replacing
from ..records import store

SUFFIX = ".spacy"


def read(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        docs = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError):
        raise OpinionError(f"{path} is damaged, or is not a DocBin file.") from None
    for number, doc in enumerate(docs.get_docs(vocab), 1):
        if not store.is_annotated(doc):
            raise OpinionError(
                f"{path}: Doc {number} carries no opinion labels. Make the file with "
                "`spacy-opinion convert`, or save it with DocBin(store_user_data=True)."
            )
        yield doc


def write(path: Path, docs: Iterable[Doc]) -> None:
    data = DocBin(attrs=["ORTH", "NORM"], store_user_data=True, docs=docs).to_bytes()
    with replacing(path) as scratch:
        scratch.write_bytes(data)
