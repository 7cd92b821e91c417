"""Reading WordNet's database files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..errors import OpinionError
from ..lang.inflection import ADJECTIVE, ADVERB, NOUN, VERB
from .lines import read_lines

_SUFFIXES = {NOUN: "noun", ADJECTIVE: "adj", VERB: "verb", ADVERB: "adv"}
_SENSE_TYPES = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
_SIMILAR_TO = "&"


class Synset(NamedTuple):
    """Words that share a sense. An adjective's `head` is the broader synset it is similar to."""

    pos: str
    offset: str
    head: str
    words: list[str]
    first_sense_of: set[str]


def read_synsets(folder: Path) -> Iterator[Synset]:
    """Every synset, with names left out of its words."""
    for pos, suffix in _SUFFIXES.items():
        # An index row ends with the word's synsets, the commonest first, and field 2 counts them.
        first = {row[0]: row[-int(row[2])] for row in _read_rows(folder / f"index.{suffix}")}
        for offset, _, synset_type, hex_count, *rest in _read_rows(folder / f"data.{suffix}"):
            entries = rest[: 2 * int(hex_count, 16) : 2]
            words = [word.partition("(")[0].replace("_", " ") for word in entries if word.islower()]
            head = rest[rest.index(_SIMILAR_TO) + 1] if synset_type == "s" else offset
            yield Synset(pos, offset, head, words, {w for w in words if first.get(w) == offset})


def count_uses(folder: Path) -> dict[str, Counter[str]]:
    """How often each word has each part of speech in the texts that WordNet's makers tagged."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for key, _, count in _read_rows(folder / "cntlist.rev"):
        word, _, sense = key.partition("%")
        uses[word][_SENSE_TYPES[sense[0]]] += int(count)
    return uses


def read_licence(folder: Path) -> list[str]:
    """The lines of the licence, which stand indented and numbered at the top of each file."""
    lines = takewhile(lambda line: line.startswith(" "), _read_lines(folder / "data.noun"))
    return [line.strip().partition(" ")[2] for line in lines]


def _read_rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in _read_lines(path) if not line.startswith(" "))


def _read_lines(path: Path) -> Iterator[str]:
    if not path.is_file():
        raise OpinionError(
            f"{path} is missing. Give the folder of WordNet 3.0's database files: Debian's "
            "wordnet-base puts them in /usr/share/wordnet."
        )
    return (line for _, line in read_lines(path))
