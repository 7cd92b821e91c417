"""The output folder, whose files are replaced only once all of them are complete."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import polars as pl

from ..errors import OpinionError
from .spreadsheet import write_csv

CATEGORIES, GROUPING = "categories.csv", "categories.txt"
REPORT, SKIPPED = "report.html", "skipped.csv"
_EARLIER_GROUPING = "categories.earlier-{}.txt"
_UNFINISHED = ".unfinished"

WRITERS = {
    "csv": write_csv,
    "parquet": pl.LazyFrame.sink_parquet,
    "jsonl": pl.LazyFrame.sink_ndjson,
}


class Outputs:
    """`grouping` is the category file that the user gave, if any."""

    def __init__(self, folder: Path, format: str, grouping: Path | None) -> None:
        self.folder, self.work = folder, folder / _UNFINISHED
        self.opinions = f"opinions.{format}"
        self.names = [self.opinions, CATEGORIES, SKIPPED, REPORT]
        self._inputs = [grouping] if grouping else []
        if not any(_is_same(folder / GROUPING, path) for path in self._inputs):
            self.names.append(GROUPING)

    def check(self, inputs: Iterable[Path]) -> None:
        inputs = [*inputs, *self._inputs]
        for target in (self.folder / name for name in self.names):
            if target.is_dir():
                raise OpinionError(f"{target} is a folder. Choose another output folder.")
            if any(_is_same(target, path) for path in inputs):
                raise OpinionError(f"{target} is an input file. Choose another output folder.")

    @contextmanager
    def working(self) -> Iterator[Path]:
        """Yield a folder for files of the moment. Others in `work` stay if the block fails."""
        if self.folder.exists() and not self.folder.is_dir():
            raise OpinionError(f"The output must be a folder, and {self.folder} is a file.")
        scratch = self.work / f"process-{os.getpid()}"
        scratch.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            shutil.rmtree(self.work)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):
                self.work.rmdir()

    def publish(self, scratch: Path) -> list[Path]:
        """Move the files here from `scratch`. A category file may hold edits, so it is kept."""
        moves = [(scratch / name, self.folder / name) for name in self.names]
        old, new = self.folder / GROUPING, scratch / GROUPING
        if GROUPING in self.names and old.exists() and old.read_bytes() != new.read_bytes():
            names = (self.folder / _EARLIER_GROUPING.format(number) for number in count(1))
            moves.insert(-1, (old, next(path for path in names if not path.exists())))
        return [source.replace(target) for source, target in moves]


def _is_same(target: Path, path: Path) -> bool:
    return target.exists() and path.exists() and target.samefile(path)
