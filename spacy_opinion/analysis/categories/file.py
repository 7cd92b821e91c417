"""The category file, which users edit or write. The bundled word lists have the same form."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ... import lang as lang_package
from ...corpora.lines import read_lines
from ...errors import OpinionError
from ...files import replacing
from ...records.annotation import NEGATIVE, POSITIVE

FORMAT_VERSION = 1
OVERALL, OTHER = "overall", "other"
_BRANDS = "known brands"
_HEADER = f"""\
# spacy-opinion categories, format {FORMAT_VERSION}
# Edit this file and pass it back with --categories. Letter case and plurals do not matter.
#   battery: battery, charger        aspects that count as "battery", as "battery life" then does
#   price (implied by): cheap (+)    opinions that name no aspect; (+) as praise, (-) as complaints
# "{OVERALL}" is the product itself. Aspects that no line covers count as "{OTHER}".
"""

_VERSION = re.compile(r"\W*spacy-opinion categories\W+format\W*(\d+)", re.IGNORECASE)
_COMMENT = re.compile(r'(^"?|\s)#.*')
_MARGIN = re.compile(r"^\s*(?:(?:[-*•–]|\d+[.)])\s+)?")  # indentation and a bullet
_AFTER_NAME = re.compile(r"[:：=]")
_BETWEEN_TERMS = re.compile(r"[,;|\t，；、]")
_IMPLIED = re.compile(r"[\s(（]+implie[sd](\s+by)?[\s)）]*$", re.IGNORECASE)
_SIGN = re.compile(r"[(（]\s*([-+–−])\s*[)）]$")
_WRAPPING = " \"'“”‘’[]"
_LONGEST_FILE = 5_000_000  # bytes


@dataclass
class Grouping:
    """Terms as they are written, by category."""

    aspects: dict[str, list[str]] = field(default_factory=dict)
    implied: dict[str, list[str]] = field(default_factory=dict)
    brands: list[str] | None = None


class _Line(NamedTuple):
    number: int
    name: str
    is_implied: bool
    terms: list[str]


def split_sign(term: str) -> tuple[str, tuple[str, ...]]:
    """The words of an implying term, and the prior polarities for which it holds."""
    if sign := _SIGN.search(term):
        return term[: sign.start()], (POSITIVE if sign[1] == "+" else NEGATIVE,)
    return term, (POSITIVE, NEGATIVE)


def read_bundled(lang: str, name: str) -> Grouping:
    """A word list of the language, which is empty if the language has none."""
    path = files(lang_package) / f"{lang}_{name}.txt"
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return _gather(_parse(enumerate(lines, 1), path.name))


def read_grouping(path: Path, to_key: Callable[[str], str]) -> Grouping:
    """A user's file. Terms with one key are the same term."""
    try:
        if path.stat().st_size > _LONGEST_FILE:
            raise OpinionError(f"{path} is over 5 MB, too large for a category file.")
        lines = list(_parse(read_lines(path), str(path)))
    except OSError as error:
        raise OpinionError(f"Cannot read the category file {path}: {error.strerror}.") from None
    if not lines:
        raise OpinionError(f"{path} names no category. Write lines such as 'price: cost, value'.")
    listed: dict[tuple[bool, str, str], _Line] = {}
    for line in lines:
        if line.name.lower() == _BRANDS:
            continue
        for term in line.terms or ([] if line.is_implied else [line.name]):
            words, polarities = split_sign(term)
            if not (key := to_key(words)):
                raise OpinionError(f"{path}, line {line.number}: {term!r} holds no word.")
            for polarity in polarities:
                first = listed.setdefault((line.is_implied, key, polarity), line)
                if first.name.lower() != line.name.lower():
                    raise OpinionError(
                        f"{path}, line {line.number}: {term!r} is under {line.name!r} here, and "
                        f"under {first.name!r} on line {first.number}. Delete one of them."
                    )
    return _gather(lines)


def write_grouping(grouping: Grouping, path: Path) -> None:
    lines = [_HEADER]
    implied = grouping.implied or {OVERALL: []}  # or reading it back would add the bundled ones
    for name in {**grouping.aspects, **implied}:
        if name in grouping.aspects:
            lines.append(f"{name}: {', '.join(grouping.aspects[name] or [name])}")
        if name in implied:
            lines.append(f"{name} (implied by): {', '.join(implied[name])}")
    lines += ["", "# A verdict on one of these is on a rival, unless the product's name has it."]
    lines.append(f"{_BRANDS}: {', '.join(grouping.brands or ())}")
    with replacing(path) as scratch:
        scratch.write_text("\n".join(lines) + "\n", "utf-8")


def _parse(lines: Iterable[tuple[int, str]], source: str) -> Iterator[_Line]:
    heading, depth = None, 0  # the last line that named a category; deeper ones continue it
    for number, raw in lines:
        if (version := _VERSION.match(raw)) and int(version[1]) > FORMAT_VERSION:
            raise OpinionError(
                f"{source}, line {number}: format {version[1]} is newer than the format "
                f"{FORMAT_VERSION} that this release reads. Upgrade spacy-opinion."
            )
        line = _COMMENT.sub("", raw)
        if not re.search(r"\w", line):
            continue
        margin = _MARGIN.findall(line)[0]
        name, *rest = _AFTER_NAME.split(line.removeprefix(margin))
        width = len(re.sub(r"\d+", "", margin))  # item 10 is no deeper than item 9
        cells = _cells(name)
        if len(rest) > 1 or not cells:
            raise OpinionError(
                f"{source}, line {number}: expected one category and its words, such as "
                f"'price: cost, value', but found {raw.strip()[:80]!r}."
            )
        if heading and not rest and width > depth:
            yield heading._replace(number=number, terms=cells)
        else:
            name, terms = (", ".join(cells), _cells(rest[0])) if rest else (cells[0], cells[1:])
            name, is_implied = _IMPLIED.subn("", name)
            yield (heading := _Line(number, name, bool(is_implied), terms))
            depth = width


def _cells(text: str) -> list[str]:
    cells = (" ".join(cell.split()).strip(_WRAPPING) for cell in _BETWEEN_TERMS.split(text))
    return [cell for cell in cells if cell]


def _gather(lines: Iterable[_Line]) -> Grouping:
    grouping, spellings = Grouping(), {OVERALL: OVERALL, OTHER: OTHER}
    for line in lines:
        if line.name.lower() == _BRANDS:
            grouping.brands = [*(grouping.brands or ()), *line.terms]
        else:
            name = spellings.setdefault(line.name.lower(), line.name)
            terms = grouping.implied if line.is_implied else grouping.aspects
            terms.setdefault(name, []).extend(line.terms)
    return grouping
