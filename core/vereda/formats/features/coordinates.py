"""Coordinates as people type them: -55.5, -55,5, 9.600.000,25 or 55°30'00"W."""

import math
import re
from collections.abc import Iterable

_PART = r"(\d{1,3}(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"([-+NSEWOL]?) ?{_PART}(?:(?: ?[°ºD:] ?| ){_PART}(?:(?: ?['\u2019\u2032:] ?| ){_PART})?)?"
    r"[ °º'\"\u2019\u201d\u2032\u2033]{0,3}([NSEWOL]?)"
)
_NEGATIVE = ("-", "S", "W", "O")  # O is west, and L east, in Portuguese and Spanish
_PLAIN_FORMS = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\xa0": " ", "\u202f": " ", "\u2009": " "}
)
_PLAIN_FORMS |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # full-width forms
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[, '\u2019]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[. '\u2019]\d{3})+(?:,\d*)?"),
}
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def degrees(text: str) -> float:
    """An angle, or NaN. No angle reaches a thousand, so a comma is a decimal mark."""
    text = text.translate(_PLAIN_FORMS)
    if not math.isnan(plain := _float(text.replace(",", "."))) and text[-1:].isdigit():
        return plain
    if not (found := _ANGLE.fullmatch(text.upper())):
        return math.nan
    before, *parts, after = found.groups()
    whole, minutes, seconds = (_float((part or "0").replace(",", ".")) for part in parts)
    if minutes >= 60 or seconds > 60 or (whole % 1 and parts[1]):
        return math.nan
    sign = -1 if before in _NEGATIVE or after in _NEGATIVE else 1
    return sign * (whole + minutes / 60 + seconds / 3600)


def distance(text: str, decimal_mark: str | None = None) -> float:
    """An easting or northing, which may have its thousands marked, or NaN."""
    text = text.translate(_PLAIN_FORMS)
    for mark in decimal_mark or "" if reads_either_way(text) else ".,":
        if _GROUPED[mark].fullmatch(text):
            return float(re.sub(rf"[^-\d{mark}]", "", text).replace(",", "."))
    return _float(text.replace(",", "."))


def reads_either_way(text: str) -> bool:
    """Whether a number such as 500,123 could have a decimal mark or a thousands mark."""
    return _EITHER_WAY.fullmatch(text.translate(_PLAIN_FORMS)) is not None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of a table, if its other numbers agree on one."""
    marks = set()
    for text in texts:
        last = text[max(text.rfind("."), text.rfind(",")) :][:1]
        if last in _GROUPED and not reads_either_way(text) and math.isfinite(distance(text)):
            marks.add(last if text.count(last) == 1 else {".": ",", ",": "."}[last])
    return marks.pop() if len(marks) == 1 else None


def _float(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
