"""Dates and ratings, however they are spelled. What cannot be read becomes null."""

import re
from datetime import date, datetime, timedelta

import polars as pl
from dateutil import parser

from ..errors import OpinionError

_ZONE = r"\s*(Z|UTC|GMT)?([+-]\d\d:?\d\d)?"
_TIME = r"(?i)[T ,]*(at )?\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\.?)?" + _ZONE
_YEAR_LAST = re.compile(r"\b(?<![-/.])(\d\d?)([-/. ]) ?(\d\d?)[-/., ]+(\d\d|\d{4})$")
_RATING = r"^[^#0-9]*?(-?[0-9]{1,3}([.,][0-9]+)?)([^0-9]|$)"  # neither "#DIV/0!" nor a year
_YEARS = range(1980, 2101)
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_UNIX_DAY_ZERO = date(1970, 1, 1)


def parse_dates(cells: pl.Series, day_first: bool | None) -> pl.Series:
    """The day of each cell. `day_first` says how to read 01/02/2024, if no other cell shows it."""
    days = cells.str.normalize("NFKC").str.replace(_TIME, "")
    days = days.str.replace_all("[年月]", "-").str.strip_chars(" 日-")
    spellings = days.drop_nulls().unique(maintain_order=True).to_list()
    if day_first is None:
        day_first = _is_day_first(spellings)
    parsed = pl.Series([_parse_date(each, day_first) for each in spellings], dtype=pl.Date)
    known = pl.Series(spellings, dtype=pl.String)
    return days.replace_strict(known, parsed, default=None, return_dtype=pl.Date)


def parse_ratings(cells: pl.Series) -> pl.Series:
    """The first number in "4", "4,5" or "4.0 out of 5 stars", or else the count in "★★★☆☆"."""
    numbers = (
        cells.str.normalize("NFKC").str.extract(_RATING).str.replace(",", ".").cast(pl.Float64)
    )
    return numbers.fill_null(cells.str.count_matches("[★⭐]").replace(0, None))


def _is_day_first(spellings: list[str]) -> bool:
    matches = [match for each in spellings if (match := _YEAR_LAST.search(each))]
    day_first = next((match[0] for match in matches if int(match[1]) > 12 >= int(match[3])), None)
    month_first = next((match[0] for match in matches if int(match[3]) > 12 >= int(match[1])), None)
    if day_first and month_first:
        raise OpinionError(
            f"The date {day_first!r} has its day first, and {month_first!r} its month. Spell the "
            "dates one way, or pass --date none (date=False in Python)."
        )
    # No country puts the month first between dots.
    unclear = [match[0] for match in matches if int(match[1]) != int(match[3]) and match[2] != "."]
    if unclear and not (day_first or month_first):
        raise OpinionError(
            f"The date {unclear[0]!r} may have its day or its month first. Pass --day-first or "
            "--month-first (day_first=True or False in Python)."
        )
    return not month_first


def _parse_date(spelling: str, day_first: bool) -> date | None:
    number = re.fullmatch(r"(\d{5}|\d{9,10}|\d{12,13})(\.\d+)?", spelling)
    try:
        if number and len(number[1]) == 5:
            day = _EXCEL_DAY_ZERO + timedelta(int(number[1]))
        elif number:
            seconds = int(number[1]) // (1000 if len(number[1]) > 10 else 1)
            day = _UNIX_DAY_ZERO + timedelta(seconds=seconds)
        else:
            # What is missing comes from `default`, so "3 weeks ago" lands in the year 1.
            day_first = day_first and bool(_YEAR_LAST.search(spelling))
            day = parser.parse(
                spelling, default=datetime.min, dayfirst=day_first, fuzzy=True, ignoretz=True
            ).date()
    except (ValueError, OverflowError):
        return None
    return day if day.year in _YEARS and not re.fullmatch(r"\d{1,4}", spelling) else None
