"""Which columns hold the reviews, their dates and so on, and what to call the others."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import OpinionError

# A column's name, None to recognise it, or False to do without.
Choice = str | Literal[False] | None

HEADER_ROWS_SEARCHED = 30

# Names after a "|" count only where no column has an earlier one. "review" may come first.
_NAMES = {
    "text": "text review reviews body content comment comments feedback sentence "
    "评论 评论内容 评价 评价内容 評論 內容 内容 | message response verbatim",
    "title": "title headline heading summary subject 标题 標題",
    "id": "reviewid reviewsid | id 编号 編號",
    "date": "date dateofreview 日期 评论日期 | time timestamp datetime created createdat "
    "createdutc createddate datecreated posted postedat dateposted published publishedat "
    "publisheddate datepublished submitted submittedat submissiondate at 时间 時間 评论时间 "
    "| unixreviewtime",
    "rating": "rating ratings stars star starrating overallrating 评分 評分 星级 | overall score",
    "product": "product productname producttitle 产品 產品 商品 商品名称 | item itemname "
    "model hotel hotelname restaurant restaurantname app appname "
    "| productid producthandle asin sku itemid businessid",
}
_PATTERN = re.compile(r"(?s)\*|\^.*\$")  # polars takes such a name for many columns
_PREFIXES = "", "review", "reviews"
_WRITER_PREFIXES = "customer", "user"  # "user rating" is a rating, but "user id" is no review's
_RANKS = {
    role: {
        prefix + name: rank
        for rank, names in reversed(list(enumerate(ranks.split("|"))))  # so a name keeps its best
        for name in names.split()
        for prefix in _PREFIXES + _WRITER_PREFIXES * (role in ("text", "title", "rating"))
    }
    for role, ranks in _NAMES.items()
}


@dataclass(frozen=True)
class Columns:
    """The column in each role. Reviews are compared by `by`."""

    text: str
    title: str | None = None
    id: str | None = None
    date: str | None = None
    rating: str | None = None
    product: str | None = None
    by: str | None = None

    @property
    def analysed(self) -> list[str]:
        return [self.text] if self.title is None else [self.title, self.text]


def choose_columns(header: Sequence[str], asked: Mapping[str, Choice]) -> Columns:
    """The columns asked for, or else those with a usual name, as `name_columns` calls them."""
    written = dict(zip(name_columns(header), header, strict=True))
    chosen = {role: _find(written, role, name) for role, name in asked.items() if name}
    taken = {name for role, name in chosen.items() if role != "by"}
    free = {name: cell for name, cell in written.items() if name not in taken}
    chosen |= {role: _find(free, role, None) for role in _NAMES if asked.get(role) is None}
    text = chosen.pop("text", None)
    if text is None:
        raise OpinionError(
            "No column has a usual name for review text, such as 'text' or 'review'. The columns "
            f"are {_list(written)}. Name one with --text (text= in Python), or add a header row."
        )
    if text == chosen.get("title"):
        raise OpinionError(f"The column {text!r} cannot be both the text and the title.")
    if asked.get("by") is None:
        chosen["by"] = chosen.get("product")
    return Columns(text, **chosen)


def is_named_for(cell: str, role: str, asked: Choice) -> bool:
    """Whether this header cell is the one asked for or, if none is, usual for the role."""
    return _simplify(cell) in ([_simplify(asked)] if asked else _RANKS[role])


def rate_header(cells: Sequence[str], rows_above: int, text: Choice) -> tuple[int, ...]:
    """Highest for the widest row that names the text column or, if none does, for the first."""
    # Data frames are saved with the first header cell blank, so it is not counted.
    width = sum(bool(cell.strip()) for cell in cells[1:])
    if any(is_named_for(cell, "text", text) for cell in cells):
        return 1, width, -rows_above
    return 0, -rows_above, width


def name_columns(header: Sequence[str]) -> list[str]:
    """A different name for each column, even for blank and repeated header cells."""
    names = [cell.strip() or f"column_{number}" for number, cell in enumerate(header, 1)]
    names = [f"column_{name}" if _PATTERN.fullmatch(name) else name for name in names]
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
    ranks = {_simplify(asked): 0} if asked else _RANKS[role]
    fits = {name: ranks[key] for name, cell in written.items() if (key := _simplify(cell)) in ranks}
    found = [name for name, rank in fits.items() if rank == min(fits.values())]
    if len(found) > 1:
        neither = "" if role == "text" else f", or pass --{role} none ({role}=False)"
        raise OpinionError(
            f"Several columns could hold the review's {role}: {_list(found)}. Choose one with "
            f"--{role} ({role}= in Python){neither}."
        )
    if asked and not found:
        raise OpinionError(f"There is no column {asked!r} for --{role} among {_list(written)}.")
    return found[0] if found else None


def _simplify(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _list(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)
