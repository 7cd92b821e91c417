"""Reading a file of labels so that every complaint names its place."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import OpinionError


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number, blank lines included."""
    with path.open(encoding="utf-8-sig") as lines:
        try:
            yield from enumerate(lines, 1)
        except UnicodeDecodeError:
            raise OpinionError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_reviews(path: Path) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Number, text and source of each line, where blank lines part one review from the next."""
    domain, review, in_review = path.stem, -1, False
    for number, line in read_lines(path):
        text = line.strip()
        if text:
            review += not in_review
            yield number, text, {"id": f"{domain}:{number}", "domain": domain, "review": review}
        in_review = bool(text)


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in read_lines(path):
        if line.strip():
            with reporting(path, number):
                row = json.loads(line)
                if not isinstance(row, dict):
                    raise OpinionError("expected one JSON object on each line")
            yield number, row


def read_json_list(path: Path) -> list[Any]:
    text = "".join(line for _, line in read_lines(path))
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        with reporting(path, getattr(error, "lineno", 1)):
            raise
    if not isinstance(items, list):
        raise OpinionError(f"{path} must hold a JSON list.")
    return items


@contextmanager
def reporting(path: Path, number: int, unit: str = "line") -> Iterator[None]:
    """Give the file and line to whatever is wrong with the record parsed inside."""
    place = f"{path}, {unit} {number}"
    try:
        yield
    except OpinionError as error:
        raise OpinionError(f"{place}: {error}") from None
    except json.JSONDecodeError as error:
        raise OpinionError(f"{place}: not valid JSON: {error.msg}, column {error.colno}") from None
    except KeyError as error:
        raise OpinionError(f"{place}: the field {error} is missing") from None
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start])
        raise OpinionError(f"{place}: {half} is half of a character, such as a cut emoji") from None
    except RecursionError:
        raise OpinionError(f"{place}: brackets are nested too deeply") from None
    except (TypeError, AttributeError, ValueError, IndexError, OverflowError) as error:
        raise OpinionError(f"{place}: a field holds the wrong kind of value ({error})") from None
