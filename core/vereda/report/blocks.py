"""What a report's page is built from: tables and bar charts, with their figures as text."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vereda.assess.accuracy import Interval

NONE = "\N{EN DASH}"
BASES = {
    "design_based": "Design-based",
    "held_out": "Test samples",
    "cross_validated": "Cross-validated",
    "training": "Training samples: not the map's accuracy",
    "counted": "Pixel counts",
}
_MOST_COLUMNS = 16  # that fit across a printed page


@dataclass(frozen=True)
class Listing:
    """A table. The first cell of each row heads it."""

    caption: str
    basis: str | None
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()
    """A swatch for each of the first rows."""
    totals: int = 0
    """How many of the last rows sum up the others."""
    axes: tuple[str, str] | None = None
    """Of a matrix: what its rows are, and its columns."""
    size: int = 0
    """Of a matrix: how many columns are classes."""
    diagonal: bool = False
    loose: bool = False
    """Whether its cells may hold sentences, which must wrap."""
    kind = "table"


@dataclass(frozen=True)
class Bar:
    name: str
    colour: str
    value: float
    interval: Interval | None = None
    mark: float | None = None


@dataclass(frozen=True)
class Chart:
    caption: str
    basis: str
    bars: Sequence[Bar]
    kind = "chart"

    @property
    def ticks(self) -> list[float]:
        """Round numbers from 0 to past the largest figure."""
        most = max(max(b.value, b.mark or 0, *(b.interval or (0,))) for b in self.bars) or 1
        power = 10 ** math.floor(math.log10(most / 5))
        step = min(size * power for size in (1, 2, 5, 10) if size * power >= most / 6)
        return [turn * step for turn in range(math.ceil(most / step) + 1)]


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    blocks: Sequence[Listing | Chart] = ()
    notes: Sequence[str] = ()


def matrix(
    caption: str,
    basis: str,
    axes: tuple[str, str],
    names: tuple[Sequence[str], Sequence[str]],
    cells: Sequence[Sequence[float]],
    write: Callable[[float], str],
    colours: Sequence[str] = (),
) -> Listing:
    """With its totals. One too wide for a page becomes a list of the cells that are not empty."""
    down, across = names
    if len(across) > _MOST_COLUMNS:
        listed = [
            [name, other, write(cell)]
            for name, row in zip(down, cells, strict=True)
            for other, cell in zip(across, row, strict=True)
            if cell
        ]
        return Listing(
            f"{caption} Empty cells are left out.", basis, [*axes, "Value"], listed, loose=True
        )
    rows = [[name, *map(write, [*row, sum(row)])] for name, row in zip(down, cells, strict=True)]
    square, sums = names[0] is names[1], [sum(column) for column in zip(*cells, strict=True)]
    if square:  # zones may overlap, so their sum would mislead
        rows.append(["Total", *map(write, [*sums, sum(sums)])])
    head = ["", *across, "Total"]
    return Listing(caption, basis, head, rows, colours, int(square), axes, len(across), square)


def percent(share: float | None) -> str:
    return NONE if share is None else f"{100 * share:.1f}"


def decimal(value: float | None) -> str:
    return NONE if value is None else f"{value:.3f}"


def count(value: float) -> str:
    return f"{value:,.0f}"


def hectares(total: float) -> Callable[[float | None], str]:
    """Areas that are read together share one number of decimals, which their total sets."""
    decimals = 0 if total >= 10_000 else 1 if total >= 100 else 2 if total >= 1 else 4
    return lambda area: NONE if area is None else f"{area:,.{decimals}f}"


def span(interval: Interval | None, write: Callable[[float], str]) -> str:
    return " to ".join(map(write, interval)) if interval else NONE


def with_span(share: float | None, interval: Interval | None) -> str:
    return percent(share) + (f" ({span(interval, percent)})" if interval else "")
