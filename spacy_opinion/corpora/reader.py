"""Gold Docs and training Examples from labelled files of any format."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger, registry

from ..errors import OpinionError
from ..files import UNFINISHED
from . import docbin
from .formats import read_records
from .gold import Notes, make_gold_doc

Paths = Path | str | Sequence[Path | str]


@registry.readers("spacy_opinion.Corpus.v1")
def make_reader(
    path: Paths | None,
    limit: int = 0,
    augmenter: Callable[[Language, Example], Iterable[Example]] | None = None,
    shuffle: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """A spaCy corpus reader. `limit` takes the first Docs; only `shuffle` holds them in memory."""
    if not path:
        raise OpinionError("The corpus has no path. Set --paths.train and --paths.dev.")
    if limit < 0:
        raise OpinionError(f"The corpus limit is {limit}. Use a number of Docs, or 0 for all.")

    def read_examples(nlp: Language) -> Iterator[Example]:
        references: Iterable[Doc] = islice(filter(len, read_docs(path, nlp)), limit or None)
        if shuffle:
            references = list(references)
            random.shuffle(references)  # spaCy seeds this generator from the config
        for reference in references:
            example = Example(nlp.make_doc(reference.text), reference)
            yield from augmenter(nlp, example) if augmenter else [example]

    return read_examples


def read_docs(path: Paths, nlp: Language) -> Iterator[Doc]:
    """Gold Docs from a labelled file, a folder of `.spacy` files, or a list of either."""
    paths = [path] if isinstance(path, Path | str) else path
    for file in [file for each in paths for file in _list_files(Path(each))]:
        if file.suffix == docbin.SUFFIX:
            yield from docbin.read(file, nlp.vocab)
        else:
            notes = Notes()
            for record in read_records(file, notes):
                yield make_gold_doc(nlp, record, notes)
            for note, count in notes.items():
                logger.warning("%s: %d %s", file, count, note)


def _list_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise OpinionError(f"The corpus {path} does not exist.")
    for marker in path.rglob(UNFINISHED):
        raise OpinionError(
            f"The command that fills {marker.parent} has not finished. Run it again to resume, or "
            f"delete {marker} to use the files that are there."
        )
    files = sorted(path.rglob(f"[!.]*{docbin.SUFFIX}"))
    if not files:
        raise OpinionError(f"The folder {path} holds no {docbin.SUFFIX} files.")
    return files
