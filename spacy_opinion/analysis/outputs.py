"""The output folder, whose files are replaced only once all of them are complete."""

import os
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import polars as pl

from ..errors import OpinionError
from .categories import Categories
from .spreadsheet import write_csv

REPORT = "report.html"
_CATEGORIES, _GROUPING, _SKIPPED = "categories.csv", "categories.txt", "skipped.csv"
_EDITED_GROUPING = "categories.edited-{}.txt"
_SEAL = b"# By this checksum, a later run notices edits and keeps a copy of them: "
_UNFINISHED = ".unfinished-analysis"

WRITERS: dict[str, Callable[[pl.LazyFrame, Path], object]] = {
    "csv": write_csv,
    "parquet": pl.LazyFrame.sink_parquet,
    "jsonl": pl.LazyFrame.sink_ndjson,
}


class Outputs:
    """`grouping` is the category file that the user gave, if any."""

    def __init__(self, folder: Path, format: str, grouping: Path | None) -> None:
        self.folder, self.work = folder, folder / _UNFINISHED
        self._write_opinions = WRITERS[format]
        self._names = [f"opinions.{format}", _CATEGORIES, _SKIPPED, REPORT]
        self._inputs = [grouping] if grouping else []
        if not (grouping and _is_same(folder / _GROUPING, grouping)):
            self._names.append(_GROUPING)

    def check(self, inputs: Iterable[Path]) -> None:
        inputs = [*inputs, *self._inputs]
        for target in (self.folder / name for name in self._names):
            if target.is_dir():
                raise OpinionError(f"{target} is a folder. Choose another output folder.")
            if any(_is_same(target, path) for path in inputs):
                raise OpinionError(f"{target} is an input file. Choose another output folder.")

    @contextmanager
    def working(self) -> Iterator[Path]:
        """Yield a folder for files of the moment. Others in `work` stay if the block fails."""
        if self.folder.exists() and not self.folder.is_dir():
            raise OpinionError(f"The output must be a folder, and {self.folder} is a file.")
        scratch, is_new = self.work / f"process-{os.getpid()}", not self.folder.exists()
        scratch.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            shutil.rmtree(self.work)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):
                self.work.rmdir()
                if is_new:
                    self.folder.rmdir()

    def publish(
        self,
        scratch: Path,
        opinions: pl.LazyFrame,
        table: pl.DataFrame,
        skipped: pl.DataFrame,
        categories: Categories,
    ) -> list[Path]:
        """Write these beside the report in `scratch`, and move all the files here."""
        self._write_opinions(opinions, scratch / self._names[0])
        write_csv(table.lazy(), scratch / _CATEGORIES)
        write_csv(skipped.lazy(), scratch / _SKIPPED)
        categories.save(scratch / _GROUPING)
        (scratch / _GROUPING).write_bytes(_seal((scratch / _GROUPING).read_bytes()))
        moves = [(scratch / name, self.folder / name) for name in self._names]
        if _GROUPING in self._names and _is_edited(self.folder / _GROUPING):
            names = (self.folder / _EDITED_GROUPING.format(number) for number in count(1))
            free = next(path for path in names if not path.exists())
            moves.insert(-1, (self.folder / _GROUPING, free))
        return [source.replace(target) for source, target in moves]


def _seal(content: bytes) -> bytes:
    return content + _SEAL + b"%08x\n" % zlib.crc32(content)


def _is_edited(path: Path) -> bool:
    return path.exists() and (old := path.read_bytes()) != _seal(old.partition(_SEAL)[0])


def _is_same(target: Path, path: Path) -> bool:
    return target.exists() and path.exists() and target.samefile(path)
