"""Named topics and their patterns, as a text file that users edit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..errors import OpinionError
from .patterns import parse_pattern

FORMAT_VERSION = 1
_VERSION = re.compile(r"version\s*[=:]?\s*(\d{1,9})", re.IGNORECASE)

Topics = dict[str, list[str]]


def check_topics(topics: Mapping[str, str | Sequence[str]]) -> Topics:
    """Each topic with a list of one-line patterns, all of which parse."""
    checked = {}
    for name, given in topics.items():
        if not isinstance(name, str) or name.strip().splitlines() != [name]:
            raise OpinionError(f"The topic name {name!r} must be one line, with no outer spaces.")
        patterns = [given] if isinstance(given, str) else given
        if not (patterns and isinstance(patterns, list | tuple)) or {*map(type, patterns)} != {str}:
            raise OpinionError(f"The topic {name!r} needs a pattern, or a list of them.")
        for pattern in patterns:
            _check_pattern(pattern, f"The topic {name!r}")
        checked[name] = [" ".join(pattern.split()) for pattern in patterns]
    return checked


def read_topics(path: Path) -> Topics:
    if not path.is_file():
        raise OpinionError(f"There is no topic file {path}.")
    return parse_topics(path.read_bytes(), str(path))


def parse_topics(data: bytes, source: str) -> Topics:
    try:
        lines = data.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise OpinionError(f"{source} is not UTF-8 text. Save it again as UTF-8.") from None
    topics: Topics = {}
    name = ""
    for number, written in enumerate(lines, 1):
        line, place = written.strip(), f"{source}, line {number}"
        if not line or line.startswith("#"):
            continue
        if not topics and (version := _VERSION.fullmatch(line)):
            if int(version[1]) > FORMAT_VERSION:
                raise OpinionError(
                    f"{source} has format version {version[1]}, and this release reads version "
                    f"{FORMAT_VERSION}. Upgrade spacy-opinion."
                )
        elif line.startswith("["):
            name = line[1:-1].strip()
            if not name or not line.endswith("]"):
                raise OpinionError(f"{place}: write a topic's name as [name], alone on its line")
            if name in topics:
                raise OpinionError(f"{place}: there is a topic {name!r} already")
            topics[name] = []
        elif not name:
            raise OpinionError(f"{place}: expected a topic's name, as [name]")
        else:
            _check_pattern(written, place)
            topics[name].append(line)
    for name, patterns in topics.items():
        if not patterns:
            raise OpinionError(f"{source}: the topic {name!r} has no pattern")
    return topics


def format_topics(topics: Topics) -> str:
    return f"version = {FORMAT_VERSION}\n" + "".join(map(format_topic, topics, topics.values()))


def format_topic(name: str, patterns: Iterable[str]) -> str:
    return "\n".join(["", f"[{name}]", *patterns, ""])


def _check_pattern(pattern: str, place: str) -> None:
    try:
        parse_pattern(pattern)
    except OpinionError as error:
        raise OpinionError(f"{place}: {error}") from None
