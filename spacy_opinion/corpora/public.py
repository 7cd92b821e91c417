"""The public text that `sources.tsv` and `files.tsv` pin, checked and kept in `public/`."""

import csv
import hashlib
from fnmatch import fnmatchcase
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from ..errors import OpinionError
from ..files import replacing
from .download import download
from .lines import read_lines


class PublicText:
    """Fetches from `mirror`, a folder with one subfolder for each source, or else downloads."""

    def __init__(self, assets: Path, mirror: Path | None = None, base_url: str | None = None):
        if mirror and not mirror.is_dir():
            raise OpinionError(f"The mirror {mirror} is not a folder.")
        self.assets, self.mirror, self.base_url = assets, mirror, base_url
        self.sources = _read_table(assets / "sources.tsv", "source")
        self.files = _read_table(assets / "files.tsv", "path")
        self._archives: dict[tuple[str, str], ZipFile] = {}

    def fetch_source(self, source: str) -> list[Path]:
        """Every file of one source, such as "subjqa"."""
        if source not in self.sources:
            raise OpinionError(f"There is no source {source!r}. Use {', '.join(self.sources)}.")
        return self.fetch_matching(f"{source}/*")

    def fetch_matching(self, pattern: str) -> list[Path]:
        """The files whose names match a shell pattern, such as "dmaste/*/test.txt"."""
        return [self.fetch_file(name) for name in self.files if fnmatchcase(name, pattern)]

    def fetch_file(self, name: str) -> Path:
        """One file, such as "subjqa/grocery/train.csv". Its checksum is verified every time."""
        if name not in self.files:
            raise OpinionError(f"{self.assets / 'files.tsv'} does not list {name}.")
        cached = self.assets / "public" / name
        if cached.exists():
            self._verify(name, cached.read_bytes(), f"Delete {cached} to fetch it again.")
            return cached
        data = self._read_original(name)
        self._verify(name, data, f"The copy in {self.mirror or 'the download'} is another text.")
        with replacing(cached) as scratch:
            scratch.write_bytes(data)
        return cached

    def _verify(self, name: str, data: bytes, advice: str) -> None:
        found, pinned = hashlib.sha256(data).hexdigest(), self.files[name]["sha256"]
        if found != pinned:
            raise OpinionError(f"The checksum of {name} is {found}, not {pinned}. {advice}")

    def _read_original(self, name: str) -> bytes:
        source, upstream = name.partition("/")[0], self.files[name]["upstream"]
        if not self.files[name]["parts"]:
            return self._read_mirror(name) if self.mirror else self._read_upstream(source, upstream)
        # Hundreds of small files in one folder are pinned, and kept, as their concatenation.
        parts = self.fetch_file(self.files[name]["parts"]).read_text(encoding="utf-8").split()
        if self.mirror:
            folder = f"{source}/{PurePosixPath(upstream).name}"
            return b"".join(self._read_mirror(f"{folder}/{part}") for part in parts)
        return b"".join(self._read_upstream(source, f"{upstream}/{part}") for part in parts)

    def _read_mirror(self, name: str) -> bytes:
        assert self.mirror
        if not (self.mirror / name).is_file():
            raise OpinionError(f"The mirror {self.mirror} lacks {name}.")
        return (self.mirror / name).read_bytes()

    def _read_upstream(self, source: str, upstream: str) -> bytes:
        """`a.zip!b` is a member of a zip file, and `!b` one of the repository's own archive."""
        repository, commit = self.sources[source]["repository"], self.sources[source]["commit"]
        path, zipped, member = upstream.partition("!")
        if not zipped:
            return download(repository, commit, path, self.base_url)
        try:
            if (source, path) not in self._archives:
                data = download(repository, commit, path, self.base_url)
                self._archives[source, path] = ZipFile(BytesIO(data))
            root = "" if path else f"{PurePosixPath(repository).name}-{commit}/"
            return self._archives[source, path].read(root + member)
        except (BadZipFile, KeyError):
            raise OpinionError(f"The archive of {source} is damaged, or lacks {member}.") from None


def _read_table(path: Path, key: str) -> dict[str, dict[str, str]]:
    if not path.is_file():
        raise OpinionError(f"{path} is missing. Run this in the project's folder, or set --assets.")
    lines = (line for _, line in read_lines(path))
    return {row[key]: row for row in csv.DictReader(lines, delimiter="\t", restval="")}
