"""An opinion tagger that learns from labelled text."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.training import Example
from thinc.api import Optimizer

from ..errors import OpinionError
from ..models.found import Found
from ..models.gold import Gold
from ..models.words import WordReader, Words
from ..records import store
from ..records.annotation import Annotation
from .tagger import Tagger
from .weighted import Weighted, require_labelled


class TrainedTagger(Weighted, Tagger):
    """The model has `kind`, `predict`, `fit`, `get_state` and `set_state`. One that
    `learns_in_steps` has `begin`, `accumulate` and `finish_update` too.
    """

    def __init__(self, nlp: Language, name: str, model: Any, *, bundled: bool, **settings: Any):
        super().__init__(nlp, name, **settings)
        self._has_own_model = not bundled
        self._hold(model, bundled=bundled)

    @property
    def labels(self) -> tuple[str, ...]:
        if self._status != "ready":
            return ()  # spaCy asks whenever it reads nlp.meta, which must load nothing
        return tuple(dict.fromkeys(label.name for label in self.model.scheme.labels))

    def find(self, words: Words) -> Found:
        return self.ready_model().predict(words)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Forget the weights, unless no example is labelled, as in a bare `nlp.initialize()`."""
        examples = list(get_examples())
        if not any(store.is_annotated(example.reference) for example in examples):
            return
        self._status, self._corpus_size = "untrained", len(examples)
        if not self._has_own_model:
            self.model = type(self.model)()  # the default, whatever weights were loaded before
        if self.model.learns_in_steps:
            self._finish_fitting(self.model.begin(*self._read_corpus(examples)))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples, losses = list(examples), {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not examples:
            return losses
        if self._corpus_size is None:
            self._load_bundled()
        if self.model.learns_in_steps:
            docs = [example.predicted for example in examples]
            model = self.ready_model()
            losses[self.name] += model.accumulate(self._read_words(docs), _read_gold(examples))
            if sgd not in (None, False):
                self.finish_update(sgd)
            return losses
        self._require_whole_corpus(examples, "configs/crf.cfg")
        loss, gold = self.model.fit(*self._read_corpus(examples))
        self._finish_fitting(gold)
        losses[self.name] += loss
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.model.learns_in_steps:
            self.model.finish_update(sgd)

    def _read_corpus(self, examples: Sequence[Example]) -> tuple[Words, list[Annotation]]:
        annotations = _read_gold(examples)
        if not any(annotation.aspects or annotation.verdicts for annotation in annotations):
            raise OpinionError("The training corpus has no aspects and no opinions to learn from.")
        return WordReader()([example.predicted for example in examples]), annotations

    def _finish_fitting(self, gold: Gold) -> None:
        self._status = "ready"
        if gold.n_dropped:
            warnings.warn(
                f"{gold.n_dropped} gold spans share a token with another span, or hold only white "
                f"space, so {self.name!r} cannot learn them.",
                stacklevel=2,
            )


def _read_gold(examples: Sequence[Example]) -> list[Annotation]:
    require_labelled(examples, store.is_annotated, "opinion")
    return [store.read(example.reference) for example in examples]
