"""A tagger with weights: bundled ones until it is trained, or loaded from somewhere else."""

import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.training import Example
from thinc.api import Optimizer

from .. import weights
from ..errors import OpinionError
from ..files import replacing
from ..models.found import Found
from ..models.gold import Gold
from ..models.words import WordReader, Words
from ..records import store
from ..records.annotation import Annotation
from .tagger import Tagger

WEIGHTS_FILE = "model.weights"
_LOADING = threading.Lock()


class TrainedTagger(Tagger):
    """The model has `kind`, `predict`, `fit`, `get_state` and `set_state`. One that
    `learns_in_steps` has `begin`, `accumulate` and `finish_update` too.
    """

    def __init__(self, nlp: Language, name: str, model: Any, *, bundled: bool, **settings: Any):
        super().__init__(nlp, name, **settings)
        self.model, self._has_own_model = model, not bundled
        self._status: Literal["bundled", "untrained", "ready"] = (
            "bundled" if bundled else "untrained"
        )
        self._corpus_size: int | None = None  # known from `initialize`

    @property
    def is_trainable(self) -> bool:
        return True

    @property
    def labels(self) -> tuple[str, ...]:
        if self._status != "ready":
            return ()  # spaCy asks whenever it reads nlp.meta, which must load nothing
        return tuple(dict.fromkeys(label.name for label in self.model.scheme.labels))

    @property
    def label_data(self) -> None:
        return None

    def find(self, words: Words) -> Found:
        return self.ready_model().predict(words)

    def ready_model(self) -> Any:
        self._load_bundled()
        if self._status == "untrained":
            raise OpinionError(
                f"The component {self.name!r} is not trained yet. Train it with `spacy train` or "
                "nlp.update; for the bundled weights, add it without a `model` setting."
            )
        return self.model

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
        if self._corpus_size is None:
            raise OpinionError(
                f"{self.name!r} has no encoder, so it cannot go on from its weights. Train it "
                "afresh (`factory` in place of `source`; nlp.initialize with labelled examples), "
                "or list it in frozen_components."
            )
        if len(examples) < self._corpus_size:
            raise OpinionError(
                f"{self.name!r} learns from its whole corpus in one update, and this one has "
                f"{len(examples)} of {self._corpus_size} examples. Use the [training] settings of "
                "configs/crf.cfg."
            )
        loss, gold = self.model.fit(*self._read_corpus(examples))
        self._finish_fitting(gold)
        losses[self.name] += loss
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.model.learns_in_steps:
            self.model.finish_update(sgd)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self._load_bundled()
        state = self.model.get_state() if self._status == "ready" else None
        return weights.dumps(self.model.kind, {"lang": self.lang, "model": state})

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> "TrainedTagger":
        self._restore(data, f"The data for {self.name!r}")
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        with replacing(Path(path) / WEIGHTS_FILE) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "TrainedTagger":
        file = Path(path) / WEIGHTS_FILE
        self._restore(file.read_bytes(), str(file))
        return self

    def _load_bundled(self) -> None:
        if self._status == "bundled":
            with _LOADING:
                if self._status == "bundled":
                    data = weights.read_bundled(self.model.kind, self.lang)
                    self._restore(data, "The bundled weight file")

    def _restore(self, data: bytes, source: str) -> None:
        with weights.loading(self.model.kind, data, source) as state:
            if state["lang"] != self.lang:
                raise OpinionError(
                    f"{source} is for the language {state['lang']!r}, and this pipeline's is "
                    f"{self.lang!r}."
                )
            try:
                if state["model"] is not None:
                    self.model.set_state(state["model"])
            except Exception:
                self._status = "untrained"  # part of the model may have been replaced
                raise
            self._status = "untrained" if state["model"] is None else "ready"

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
    unlabelled = sum(not store.is_annotated(example.reference) for example in examples)
    if unlabelled:
        raise OpinionError(
            f"{unlabelled} of {len(examples)} examples carry no opinion labels. Make the corpus "
            "with `spacy-opinion convert`, and leave gold_preproc and max_length off."
        )
    return [store.read(example.reference) for example in examples]
