"""The settings that the command and `analyze` share. docs/analysis.md explains each."""

import os
from dataclasses import dataclass, fields

from ..errors import OpinionError
from .columns import Choice, Columns
from .outputs import WRITERS
from .pipeline import Model


@dataclass(frozen=True, kw_only=True)
class Settings:
    text: str | None = None
    title: Choice = None
    id: Choice = None
    date: Choice = None
    rating: Choice = None
    product: Choice = None
    by: Choice = None
    day_first: bool | None = None
    encoding: str = "UTF-8"
    sheet: str | None = None
    model: Model = None
    lang: str | None = None
    categories: str | os.PathLike[str] | None = None
    format: str = "csv"
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.format not in WRITERS:
            raise OpinionError(f"The format is one of {', '.join(WRITERS)}, not {self.format!r}.")
        if self.jobs is not None and self.jobs < 1:
            raise OpinionError(f"The number of jobs is 1 or more, not {self.jobs}.")

    @property
    def columns(self) -> dict[str, Choice]:
        return {role.name: getattr(self, role.name) for role in fields(Columns)}
