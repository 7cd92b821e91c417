"""What the models of Meng and Wang's subtasks share."""

from collections.abc import Sequence
from typing import Any

from ..errors import OpinionError
from ..records.sentence_labels import Labels
from ..weights import State
from .context import Context
from .pos_source import PosSource
from .words import Words

PAPER, EXTENDED = "paper", "extended"  # the feature sets

Columns = dict[str, Sequence[Any]]  # fields of Labels, with a value for each sentence of a batch


class Subtask:
    """The settings say how to train. Saved weights bring their own."""

    kind: str
    fields: tuple[str, ...]  # those of Labels that it learns from
    classes: tuple[str, ...]

    def __init__(self, features: str = EXTENDED) -> None:
        self.features = check_choice("features", features, (EXTENDED, PAPER))

    def fit(self, words: Words, labels: Sequence[Labels]) -> float:
        """`labels` has one for each sentence. Returns the penalised loss."""
        if all(getattr(each, field) is None for each in labels for field in self.fields):
            raise OpinionError(
                f"No sentence of the training corpus has a label for {' or '.join(self.fields)}."
            )
        self._pos_source = PosSource.of(words)
        return self._fit(Context(words, self._pos_source), labels)

    def predict(self, words: Words) -> Columns:
        return self._predict(Context(words, self._pos_source))

    def get_state(self) -> State:
        return {"pos": self._pos_source.value, **self._get_parts()}

    def set_state(self, state: State) -> None:
        self._pos_source = PosSource(state["pos"])
        self._set_parts(state)

    def _fit(self, context: Context, labels: Sequence[Labels]) -> float:
        raise NotImplementedError

    def _predict(self, context: Context) -> Columns:
        raise NotImplementedError

    def _get_parts(self) -> State:
        raise NotImplementedError

    def _set_parts(self, state: State) -> None:
        raise NotImplementedError


def check_choice(setting: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise OpinionError(f"{setting} is one of {', '.join(choices)}, not {value!r}.")
    return value


def window(attribute: str, reach: int) -> list[str]:
    return [f"{attribute}[{offset}]" for offset in range(-reach, reach + 1)]
