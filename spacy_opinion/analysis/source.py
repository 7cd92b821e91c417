"""A file, a folder of files, standard input or a data frame, as one run of batches."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import OpinionError
from .columns import Columns, choose_columns, name_columns
from .settings import Settings
from .tables import Table, is_named_as_table, open_file, open_frame

SAMPLE = Path(__file__).parents[1] / "sample_reviews.csv"
STANDARD_INPUT = "-"
FILE_COLUMN = "source_file"


class Source:
    """Can be read more than once. `scratch` is a folder for a copy of what comes by a pipe."""

    def __init__(self, given: Any, settings: Settings, output: Path, scratch: Path) -> None:
        self._settings, self._folder = settings, None
        self.files: list[Path] = []
        self.notes: list[str] = []
        if not isinstance(given, str | os.PathLike):
            self.name, self._first = "a data frame", open_frame(given)
        else:
            path = Path(given)
            self.name = "standard input" if str(given) == STANDARD_INPUT else path.resolve().name
            if path.is_dir():
                self._folder, self.files = path, self._list_tables(path, output)
            else:
                self.files = [path if path.is_file() else _copy_pipe(path, scratch / self.name)]
            self._first = self._open(self.files[0])
        self.columns = self._choose_columns(self._first)
        self.notes += self._first.notes

    def batches(self) -> Iterator[pl.DataFrame]:
        """A folder's files may differ in the columns that have no role."""
        if self._folder is None:
            yield from self._first.batches()
            return
        for path in self.files:
            table = self._first if path == self.files[0] else self._open(path)
            renamed = self._match_roles(self._choose_columns(table), path)
            name = pl.lit(path.relative_to(self._folder).as_posix()).alias(FILE_COLUMN)
            yield from (rows.with_columns(name).rename(renamed) for rows in table.batches())

    def _open(self, path: Path) -> Table:
        try:
            return open_file(path, self._settings)
        except OpinionError as error:
            raise error if str(path) in str(error) else OpinionError(f"{path}: {error}") from None

    def _choose_columns(self, table: Table) -> Columns:
        added = self._folder and FILE_COLUMN not in name_columns(table.header)
        header = [*table.header, FILE_COLUMN] if added else table.header
        return choose_columns(header, self._settings.columns)

    def _match_roles(self, columns: Columns, path: Path) -> dict[str, str]:
        renamed = {}
        for role, wanted in asdict(self.columns).items():
            if (name := getattr(columns, role)) and wanted:
                renamed[name] = wanted
            elif name or wanted:
                raise OpinionError(
                    f"Only one of {self.files[0]} and {path} has a {role} column. Move one out of "
                    f"the folder, or pass --{role} none ({role}=False in Python)."
                )
        return renamed

    def _list_tables(self, folder: Path, output: Path) -> list[Path]:
        if folder.resolve().is_relative_to(output.resolve()):
            raise OpinionError(f"The output must not hold the input {folder}. Choose another.")
        files = [
            path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not path.resolve().is_relative_to(output.resolve())
            # Hidden files, Spark's markers and Excel's locks
            and not any(
                part.startswith((".", "_", "~$")) for part in path.relative_to(folder).parts
            )
        ]
        tables = [path for path in files if is_named_as_table(path)]
        if not tables:
            raise OpinionError(f"The folder {folder} has no file that is named as a table or text.")
        self.notes.append(f"Files: {len(tables):,}, in the order of their names.")
        if others := sorted({*files} - {*tables}):
            self.notes.append(f"Other files left out: {len(others):,}, such as {others[0]}.")
        return tables


def _copy_pipe(path: Path, copy: Path) -> Path:
    is_standard = str(path) == STANDARD_INPUT
    if not (is_standard or path.exists()):
        raise OpinionError(f"{path} does not exist.")
    with nullcontext(sys.stdin.buffer) if is_standard else path.open("rb") as pipe:  # noqa: SIM117
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
    return copy
