"""The words that decide what a negator reverses."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from ..errors import OpinionError

CUE_KINDS = ("negators", "near_negators", "false_negators", "clause_ends", "extenders", "fillers")
Cues = Mapping[str, Sequence[str]]


def load_cues(lang: str, replacements: Cues | None = None) -> Cues:
    """The language's cues, if it has any, with the lists in `replacements` put in their place."""
    cues: dict[str, Sequence[str]] = dict.fromkeys(CUE_KINDS, ())
    if (files(__package__) / f"{lang}_cues.txt").is_file():
        cues |= read_lists(f"{lang}_cues.txt")
    for kind, phrases in (replacements or {}).items():
        if kind not in CUE_KINDS or isinstance(phrases, str):
            raise OpinionError(f"Cues are lists of phrases under {', '.join(CUE_KINDS)}: {kind!r}")
        cues[kind] = phrases
    return cues


def read_lists(name: str) -> dict[str, list[str]]:
    """A file of this folder, in which phrases parted by " | " follow each [heading]."""
    lists = {}
    for block in (files(__package__) / name).read_text("utf-8").split("\n[")[1:]:
        heading, _, body = block.partition("]")
        lines = (line for line in body.splitlines() if line and not line.startswith("#"))
        lists[heading] = [phrase for line in lines for phrase in line.split(" | ")]
    return lists
