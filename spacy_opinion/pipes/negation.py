"""`opinion_negation`: decides afresh which stored opinions are negated."""

import warnings
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import OpinionError
from ..lang.cues import Cues, load_cues
from ..models.negation import Negator
from ..models.renegate import renegate
from ..models.words import WordReader
from ..records import store
from .tagger import BatchPipe


class NegationPipe(BatchPipe):
    def __init__(self, nlp: Language, name: str, *, mode: str, cues: Cues | None, key: str) -> None:
        self.vocab, self.name, self.key = nlp.vocab, name, key
        all_cues = load_cues(str(nlp.lang), cues)
        if not all_cues["negators"] and "negators" not in (cues or {}):
            raise OpinionError(
                f"No negation cues are bundled for the language {nlp.lang!r}. "
                'Give your own: config={"cues": {"negators": [...]}}.'
            )
        self._negator = Negator(mode, all_cues, nlp.make_doc)
        self._read_words = WordReader()

    def annotate(self, docs: Sequence[Doc]) -> None:
        n_docs, docs = len(docs), [doc for doc in docs if store.is_annotated(doc, self.key)]
        if len(docs) < n_docs:
            warnings.warn(
                f"{self.name!r} found no opinions under the key {self.key!r}, and so did nothing. "
                "Add it after the tagger, with the same key.",
                stacklevel=2,
            )
        if docs:
            before = [store.read(doc, self.key) for doc in docs]
            after = renegate(self._read_words(docs), before, self._negator)
            for doc, annotation in zip(docs, after, strict=True):
                store.write(doc, annotation, self.key)
