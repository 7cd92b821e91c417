"""`opinion_rules`: the rule baseline, with a polarity lexicon that is saved with the pipeline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from .. import weights
from ..errors import OpinionError
from ..files import replacing
from ..lang.cues import load_cues
from ..models.found import Found
from ..models.rules import OpinionRules, default_lexicon
from ..models.words import Words
from .tagger import Tagger

_KIND, _FILE = "rules", "lexicon.weights"


class RuleTagger(Tagger):
    def __init__(
        self, nlp: Language, name: str, lexicon: Mapping[str, str] | None, **settings: Any
    ) -> None:
        if nlp.lang != "en":
            raise OpinionError(f"The rules of {name!r} are for English, not {nlp.lang!r}.")
        super().__init__(nlp, name, **settings)
        self._use(default_lexicon() if lexicon is None else lexicon)

    def find(self, words: Words) -> Found:
        return self.rules.predict(words)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        lexicon: dict[str, str] | None = None,
    ) -> None:
        """Replace the lexicon, if one is given. Nothing is learnt from the examples."""
        if lexicon is not None:
            self._use(lexicon)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return weights.dumps(_KIND, {"lexicon": list(self.rules.lexicon.items())})

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> "RuleTagger":
        return self._restore(data, f"The data for {self.name!r}")

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        with replacing(Path(path) / _FILE) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "RuleTagger":
        file = Path(path) / _FILE
        return self._restore(file.read_bytes(), str(file))

    def _restore(self, data: bytes, source: str) -> "RuleTagger":
        with weights.loading(_KIND, data, source) as state:
            self._use(dict(state["lexicon"]))
        return self

    def _use(self, lexicon: Mapping[str, str]) -> None:
        self.rules = OpinionRules(lexicon, load_cues("en")["negators"])
