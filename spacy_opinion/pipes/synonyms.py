"""`opinion_synonyms`."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..lang.thesaurus import Thesaurus, last_word
from .word_extensions import GROUPS, require_english


class Synonyms(Pipe):
    """Puts the user's groups on the tokens that may belong to them, for the Span getters."""

    def __init__(self, nlp: Language, name: str, *, groups: Sequence[Sequence[str]]) -> None:
        require_english(nlp.lang, name)
        self.name = name
        by_word = Thesaurus(groups).group_by_last_word()
        self._groups = {word: tuple(sorted(found)) for word, found in by_word.items()}

    def __call__(self, doc: Doc) -> Doc:
        if self._groups:
            for token in doc:
                if groups := self._groups.get(last_word(token.text)):
                    token._.set(GROUPS, groups)
        return doc
