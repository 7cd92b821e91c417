"""Which columns hold the reviews, and what to call the others."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import OpinionError

# A column's name, None to recognise it, or False to analyse no title.
TitleChoice = str | Literal[False] | None

_PREFIXES = ("", "review", "reviews", "customer", "user")
_USUAL_NAMES = {
    role: {prefix + name for prefix in _PREFIXES for name in names.split()}
    for role, names in {
        "text": "text review reviews reviewtext body content comment comments feedback sentence",
        "title": "title headline heading summary subject",
    }.items()
}


@dataclass(frozen=True)
class Columns:
    """The columns to analyse."""

    text: str
    title: str | None = None

    @property
    def analysed(self) -> list[str]:
        return [self.text] if self.title is None else [self.title, self.text]


def choose_columns(header: Sequence[str], text: str | None, title: TitleChoice) -> Columns:
    """The columns asked for, or else those with a usual name, as `name_columns` calls them."""
    written = dict(zip(name_columns(header), header, strict=True))
    title_column = _find(written, "title", title) if title else None
    others = {name: cell for name, cell in written.items() if name != title_column}
    text_column = _find(others, "text", text)
    if text_column is None:
        raise OpinionError(
            "No column has a usual name for review text, such as 'text' or 'review'. The columns "
            f"are {_list(written)}. Name one with --text (text= in Python), or add a header row."
        )
    if title is None:
        del written[text_column]
        title_column = _find(written, "title", None)
    return Columns(text_column, title_column)


def is_named_for(cell: str, role: str, asked: str | None) -> bool:
    """Whether this header cell is the one asked for or, if none is, usual for the role."""
    return _simplify(cell) in ({_simplify(asked)} if asked else _USUAL_NAMES[role])


def name_columns(header: Sequence[str]) -> list[str]:
    """A different name for each column, even for blank and repeated header cells."""
    names = [cell.strip() or f"column_{number}" for number, cell in enumerate(header, 1)]
    written, given = set(names), {}
    for name in names:
        unique, count = name, 1
        while unique in given or (count > 1 and unique in written):
            count += 1
            unique = f"{name}_{count}"
        given[unique] = name
    return list(given)


def rename_clashes(names: Collection[str], reserved: Collection[str]) -> dict[str, str]:
    """New names for the columns that have a reserved one, in any letter case."""
    taken = {name.lower() for name in (*names, *reserved)}
    renamed = {}
    for name in names:
        if name.lower() in reserved:
            new = f"input_{name}"
            while new.lower() in taken:
                new = f"input_{new}"
            taken.add(new.lower())
            renamed[name] = new
    return renamed


def _find(written: Mapping[str, str], role: str, asked: str | None) -> str | None:
    if asked in written:
        return asked
    found = [name for name, cell in written.items() if is_named_for(cell, role, asked)]
    if len(found) > 1:
        neither = ", or pass --no-title (title=False)" if role == "title" else ""
        raise OpinionError(
            f"Several columns could hold the review {role}: {_list(found)}. Choose one with "
            f"--{role} ({role}= in Python){neither}."
        )
    if asked and not found:
        raise OpinionError(f"There is no {role} column {asked!r} among {_list(written)}.")
    return found[0] if found else None


def _simplify(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _list(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)
