"""`opinion_normalizer`."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .word_extensions import KEPT, require_english


class Normalizer(Pipe):
    """Marks the names in `keep`, which `token._.opinion_norm` then leaves as they are."""

    def __init__(self, nlp: Language, name: str, *, keep: Sequence[str]) -> None:
        require_english(nlp.lang, name)
        self.name = name
        self._find_kept = PhraseMatcher(nlp.vocab, attr="LOWER")
        self._find_kept.add(KEPT, [nlp.make_doc(phrase.strip()) for phrase in keep])

    def __call__(self, doc: Doc) -> Doc:
        for _, start, end in self._find_kept(doc):
            for token in doc[start:end]:
                token._.set(KEPT, True)
        return doc
