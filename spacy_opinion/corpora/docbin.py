"""Gold Docs in spaCy's own `.spacy` files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Unpacker

from ..errors import OpinionError
from ..files import replacing
from ..records import sentence_store, store

SUFFIX = ".spacy"


def read(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        docs = DocBin().from_disk(path)
    except (ValueError, KeyError, TypeError):
        raise OpinionError(f"{path} is damaged, or is not a DocBin file.") from None
    # DocBin makes a new unpacker for each Doc's user data, and each one searches the installed
    # entry points, which takes several times as long as everything else. One serves them all.
    unpacker = Unpacker(raw=False, use_list=False)
    user_data, docs.user_data = docs.user_data, []
    for number, (doc, packed) in enumerate(zip(docs.get_docs(vocab), user_data, strict=True), 1):
        if packed:
            unpacker.feed(packed)
            doc.user_data.update(unpacker.unpack())
        if not (store.is_annotated(doc) or sentence_store.is_annotated(doc)):
            raise OpinionError(
                f"{path}: Doc {number} carries no opinion labels. Make the file with "
                "`spacy-opinion convert`, or save it with DocBin(store_user_data=True)."
            )
        yield doc


def check_name(output: Path) -> None:
    """For a command to call before its work, since readers know a DocBin by its suffix."""
    if output.suffix != SUFFIX:
        raise OpinionError(f"The output must be a {SUFFIX} file, and {output} is not.")


def write(path: Path, docs: Iterable[Doc]) -> int:
    """Save the Docs with their labels, and return how many there were."""
    packed = DocBin(attrs=["ORTH", "NORM"], store_user_data=True, docs=docs)
    with replacing(path) as scratch:
        packed.to_disk(scratch)
    return len(packed)
