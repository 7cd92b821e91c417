"""A component's weights: bundled ones until it is trained, or loaded from somewhere else."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from spacy.tokens import Doc
from spacy.training import Example

from .. import weights
from ..errors import OpinionError
from ..files import replacing

WEIGHTS_FILE = "model.weights"
_LOADING = threading.Lock()
_W = TypeVar("_W", bound="Weighted")


class Weighted:
    """Mixed into a Pipe, whose model has `kind`, `get_state` and `set_state`."""

    name: str
    lang: str

    def _hold(self, model: Any, *, bundled: bool) -> None:
        self.model = model
        self._status: Literal["bundled", "untrained", "ready"] = (
            "bundled" if bundled else "untrained"
        )
        self._corpus_size: int | None = None  # known from `initialize`

    @property
    def is_trainable(self) -> bool:
        return True

    @property
    def label_data(self) -> None:
        return None

    def ready_model(self) -> Any:
        self._load_bundled()
        if self._status == "untrained":
            raise OpinionError(
                f"The component {self.name!r} is not trained yet. Train it with `spacy train` or "
                "nlp.update; for the bundled weights, add it without settings for its model."
            )
        return self.model

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self._load_bundled()
        state = self.model.get_state() if self._status == "ready" else None
        return weights.dumps(self.model.kind, {"lang": self.lang, "model": state})

    def from_bytes(self: _W, data: bytes, *, exclude: Sequence[str] = ()) -> _W:
        self._restore(data, f"The data for {self.name!r}")
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        with replacing(Path(path) / WEIGHTS_FILE) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self: _W, path: str | Path, *, exclude: Sequence[str] = ()) -> _W:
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

    def _require_whole_corpus(self, examples: Sequence[Example], config: str) -> None:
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
                f"{config}."
            )


def require_labelled(
    examples: Sequence[Example], is_annotated: Callable[[Doc], bool], kind: str
) -> None:
    if unlabelled := sum(not is_annotated(example.reference) for example in examples):
        raise OpinionError(
            f"{unlabelled} of {len(examples)} examples carry no {kind} labels. Make the corpus "
            "with `spacy-opinion convert`, and leave gold_preproc and max_length off."
        )
