"""Read a list of dates as people type it, or paste it from a spreadsheet."""

import datetime
import re
from contextlib import suppress

from vereda.formats.hints import date_in

_MAX_CHARACTERS = 200_000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_SPELLINGS = re.compile(
    rf"""(?<!\d)(?:
        (?P<year_first>\d{{4}}([-/._ ])(?:\d\d?|{_NAME})\2\d\d?)
      | (?P<year_last>(?:\d\d?[-/. ]{{1,2}}(?:\d\d?[-/.]|{_NAME}[-/., ]{{1,2}})
                        | {_NAME}[-/. ]{{1,2}}\d\d?[-/., ]{{1,2}})\d{{4}})
      | (?P<packed>(?:19|20)\d{{5,6}})
    )(?!\d)""",
    re.VERBOSE,
)


def read_dates(text: str) -> list[datetime.date]:
    """The dates in a text, in order. Headings above them and other columns are ignored.

    Raises a `ValueError` that names the line at fault.
    """
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"the list is longer than {_MAX_CHARACTERS:,} characters")
    readings: list[tuple[datetime.date | None, datetime.date | None]] = []
    for line in text.splitlines():
        found = [_readings(match) for match in _SPELLINGS.finditer(line.lower())]
        is_heading = not readings and not re.search(r"\d[-/.]\d+[-/.]\d", line)
        if (None, None) in found or not (found or is_heading or not re.search(r"\w", line)):
            raise ValueError(f"'{line.strip()[:60]}' is not a date. Write it like 2021-07-31")
        readings += found
    if text.strip() and not readings:
        raise ValueError("there is no date in it. Write each like 2021-07-31")
    orders = {tuple(filter(None, order)) for order in zip(*readings, strict=True) if all(order)}
    if readings and len(orders) != 1:
        raise ValueError(
            "it is unclear whether the day or the month comes first. Write each like 2021-07-31"
        )
    return list(next(iter(orders), ()))


def _readings(match: re.Match[str]) -> tuple[datetime.date | None, datetime.date | None]:
    """The date if days come before months, and if they come after."""
    if packed := match["packed"]:  # with seven digits, the last three count the days of the year
        return (date := date_in(packed if len(packed) == 8 else f"doy{packed}")), date
    words = re.findall(r"\d+|[a-z]+", match[0])
    first, second, third = (int(w) if w.isdecimal() else _MONTHS.index(w[:3]) + 1 for w in words)
    if match["year_first"]:
        return (date := _date(first, second, third)), date
    day_first, month_first = _date(third, second, first), _date(third, first, second)
    return (
        month_first if words[0].isalpha() else day_first,
        day_first if words[1].isalpha() else month_first,
    )


def _date(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(year, month, day)
    return None
