"""Taking HTML out of raw text, with a way back to the raw text's offsets.

A review is not an HTML document: "<3", "a < b" and "<sigh>" are what the writer said. So this
matches only what is surely markup, where an HTML parser would take any "<" and letter for a tag.
"""

import html
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from html.entities import html5
from operator import attrgetter
from typing import NamedTuple

from ..errors import OpinionError

BLOCK_TAGS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|"
    "figure|footer|form|h[1-6]|head|header|hr|html|iframe|img|li|main|nav|ol|p|pre|section|summary|"
    "table|tbody|td|tfoot|th|thead|title|tr|ul|video"
)
INLINE_TAGS = (
    "a|abbr|b|big|button|cite|code|del|em|font|i|ins|label|mark|q|s|small|span|strike|strong|sub|"
    "sup|time|tt|u|wbr|o:p"
)
_NAME = r"[a-z][a-z0-9:-]*"
# No branch reads past the next place where it could start again, so the time stays linear.
_MARKUP = re.compile(
    rf"""
      <!-- (?:(?!<!--).)*? -->
    | <(?P<code>script|style)\b (?:(?!<(?P=code)\b).)*? </(?P=code)\s*>
    | <(?:!doctype|\?xml)\b [^<>]* >
    | <(?:{BLOCK_TAGS}|{INLINE_TAGS})\s*>
    | <(?:/{_NAME}\s*|{_NAME}\s*/)>
    | <{_NAME} (?:\s+{_NAME})+ \s*= (?:[^<>"]|"[^<"]*")* >
    | &(?:\#[0-9]{{1,7}};|\#x[0-9a-f]{{1,6}};|(?P<entity>[a-z][a-z0-9]{{1,31}};))
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
_BLOCK_TAG = re.compile(rf"</?(?:{BLOCK_TAGS})[\s/>]", re.IGNORECASE)


class _Edit(NamedTuple):
    start: int
    end: int
    raw_start: int
    raw_end: int


@dataclass(frozen=True)
class CleanText:
    """`text` is `raw` without its markup."""

    text: str
    raw: str
    _edits: list[_Edit] = field(repr=False)

    def raw_offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in `raw`, leaving out the tags around it."""
        if not 0 <= start < end <= len(self.text):
            raise OpinionError(f"{start} to {end} is no span of {len(self.text)} clean characters.")
        first = self._edits[bisect_right(self._edits, start, key=attrgetter("start")) - 1]
        last = self._edits[bisect_left(self._edits, end, key=attrgetter("start")) - 1]
        return (
            first.raw_start if start < first.end else first.raw_end + start - first.end,
            last.raw_end + max(end - last.end, 0),
        )


def clean(raw: str) -> CleanText:
    """Remove HTML tags, comments, scripts and styles, and decode entities.

    Tags that part text, such as `<br>` and `<p>`, become a line break.
    """
    if not isinstance(raw, str):
        raise OpinionError(f"clean takes a string, not {type(raw).__name__}.")
    pieces: list[str] = []
    edits = [_Edit(0, 0, 0, 0)]
    starts_line = True
    for match in _MARKUP.finditer(raw):
        if match["entity"] and match["entity"] not in html5:  # "R&Bs;"
            continue
        markup, kept = match[0], raw[edits[-1].raw_end : match.start()]
        starts_line = kept.endswith("\n") if kept else starts_line
        if markup.startswith("&"):
            new = html.unescape(markup).replace("\xa0", " ")
        else:
            new = "\n" if _BLOCK_TAG.match(markup) and not starts_line else ""
        starts_line = new == "\n" if new else starts_line
        start = edits[-1].end + len(kept)
        pieces += kept, new
        edits.append(_Edit(start, start + len(new), *match.span()))
    return CleanText("".join(pieces) + raw[edits[-1].raw_end :], raw, edits)
