"""Each kind of table as a section of the report. An unknown kind shows its rows."""

from functools import singledispatch
from itertools import groupby

from vereda.assess.accuracy import Rating
from vereda.assess.areas import Areas
from vereda.assess.change import ChangeMatrix
from vereda.assess.error_patterns import ErrorPatterns
from vereda.assess.estimate import Estimate
from vereda.assess.zone_estimates import ZoneEstimates
from vereda.assess.zones import ZoneAreas
from vereda.engine import Table
from vereda.engine.values import Cell
from vereda.errors import counted
from vereda.report.blocks import (
    BASES,
    NONE,
    Bar,
    Chart,
    Listing,
    Section,
    count,
    decimal,
    hectares,
    matrix,
    percent,
    span,
    with_span,
)
from vereda.report.spreadsheets import table_name

_MOST_ROWS = 200
_MAP_AND_REFERENCE = ("Map class", "Reference class")


@singledispatch
def sections(table: Table) -> list[Section]:
    rows, title = table.rows(), table_name(table)
    parts = [list(part) for filled, part in groupby(rows[:_MOST_ROWS], bool) if filled]
    blocks = [
        Listing(f"{title}.", None, head, body, loose=True)
        for head, *body in ([[*map(_text, row)] for row in part] for part in parts)
    ]
    cut = [f"These are the first {_MOST_ROWS} rows. The workbook has all."] * (
        len(rows) > _MOST_ROWS
    )
    return [Section(title, blocks=blocks, notes=[*table.notes, *cut])]


@sections.register
def _counted_areas(table: Areas) -> list[Section]:
    ha, classes = hectares(table.total_ha), table.classes
    rows = [[c.name, count(c.pixels), ha(c.area_ha), percent(c.share)] for c in classes]
    rows.append(["Total", count(sum(c.pixels for c in classes)), ha(table.total_ha), percent(1)])
    head = ["Class", "Pixels", "Mapped area (ha)", "Share (%)"]
    bars = [Bar(c.name, c.colour, c.area_ha) for c in classes]
    blocks: list[Listing | Chart] = [
        Chart("Mapped area of each class.", "counted", bars),
        Listing("Mapped areas.", "counted", head, rows, [c.colour for c in classes], totals=1),
    ]
    text = (
        "These areas count the map's pixels, so they carry its errors and have no intervals. Only "
        "a probability sample of reference points gives unbiased areas."
    )
    return [Section("Area", text, blocks, table.notes)]


@sections.register
def _accuracy(table: Rating) -> list[Section]:
    samples = f"{counted(table.sample_count, 'sample')} with {counted(table.pixel_count, 'pixel')}"
    blocks = [_overall(table), _by_class(table), _counts(table, f"pixels, from {samples}")]
    title = "Fit to the training samples" if table.basis == "training" else "Accuracy"
    title += {"held_out": " on test samples", "cross_validated": " by cross-validation"}.get(
        table.basis, ""
    )
    return [Section(title, table.explanation, blocks, table.notes)]


@sections.register
def _estimate(table: Estimate) -> list[Section]:
    ha, areas, basis = hectares(table.total_ha), table.areas, table.basis
    bars = [Bar(a.name, a.colour, a.area_ha, a.interval_ha, a.mapped_ha) for a in areas]
    head = ["Class", "Mapped pixels", "Mapped (ha)", "Estimated (ha)", "Standard error (ha)"]
    rows = [
        [a.name, count(a.mapped_pixels), *map(ha, (a.mapped_ha, a.area_ha, a.standard_error_ha))]
        for a in areas
    ]
    rows = [[*row, span(a.interval_ha, ha)] for row, a in zip(rows, areas, strict=True)]
    mapped = count(sum(a.mapped_pixels for a in areas)), ha(sum(a.mapped_ha for a in areas))
    rows.append(["Total", *mapped, ha(table.total_ha), "", ""])
    caption = "Mapped areas, by counting pixels, beside the areas estimated from the reference."
    area_blocks: list[Listing | Chart] = [
        Chart("Estimated area of each class, with its 95% interval.", basis, bars),
        Listing(caption, basis, [*head, "95% interval (ha)"], rows, table.colours, totals=1),
    ]
    shares = matrix(
        "Error matrix in estimated proportions of the area.",
        basis,
        _MAP_AND_REFERENCE,
        (table.classes, table.classes),
        table.proportions,
        "{:.4f}".format,
        table.colours,
    )
    counts = _counts(table, "reference points, before weighting")
    blocks = [_design(table), _overall(table), _by_class(table), counts, shares]
    return [
        Section("Area", f"Areas come from the {table.estimator}.", area_blocks),
        Section("Accuracy", f"{table.explanation} {_account(table)}", blocks, table.notes),
    ]


@sections.register
def _change(table: ChangeMatrix) -> list[Section]:
    ha, names = hectares(table.total_ha), (table.classes, table.classes)
    caption, axes = "From-to matrix, in hectares.", ("Class before", "Class after")
    cells = matrix(caption, "counted", axes, names, table.matrix_ha, ha, table.colours)
    columns = table.classes, table.before_ha, table.loss_ha, table.gain_ha, table.after_ha
    rows = [
        [name, *map(ha, (before, loss, gain, after, after - before))]
        for name, before, loss, gain, after in zip(*columns, strict=True)
    ]
    head = ["Class", "Before", "Loss", "Gain", "After", "Net change"]
    balance = Listing("Loss and gain, in hectares.", "counted", head, rows, table.colours)
    text = (
        f"The two maps differ on {ha(table.changed_ha)} of the {ha(table.total_ha)} ha that both "
        "show. Either map's errors appear in these figures as change."
    )
    return [Section("Change", text, [cells, balance], table.notes)]


@sections.register
def _zones(table: ZoneAreas) -> list[Section]:
    ha = hectares(max((zone.total_ha for zone in table.zones), default=0))
    names = [zone.name + " (part)" * (not zone.whole) for zone in table.zones], table.classes
    cells, caption = [zone.areas_ha for zone in table.zones], "Mapped areas by zone, in hectares."
    block = matrix(caption, "counted", ("Zone", "Map class"), names, cells, ha)
    return [Section("Areas by zone", "", [block], table.notes)]


@sections.register
def _zone_estimates(table: ZoneEstimates) -> list[Section]:
    ha = hectares(max((zone.total_ha for zone in table.zones), default=0))
    head = ["Zone", "Class", "Points", "Mapped (ha)", "Estimated (ha)", "95% interval (ha)"]
    rows = [
        [
            zone.name,
            a.name,
            count(a.points),
            ha(a.mapped_ha),
            ha(a.area_ha),
            span(a.interval_ha, ha),
        ]
        for zone in table.zones
        for a in zone.areas
    ]
    block = Listing("Estimated areas by zone.", table.basis, head, rows, loose=True)
    return [
        Section("Estimated areas by zone", table.explanation, [block] * bool(rows), table.notes)
    ]


@sections.register
def _errors(table: ErrorPatterns) -> list[Section]:
    blocks = [
        Listing(
            f"Accuracy by {title.lower()}.",
            table.basis,
            [title, "Samples", "Accuracy (%)", "95% interval"],
            [
                [p.name, count(p.samples), percent(p.accuracy), span(p.interval, percent)]
                for p in ps
            ],
        )
        for title, ps in table.breakdowns().items()
    ]
    text = f"{table.verdict} {table.explanation}"
    return [Section("Where the errors are", text, blocks, table.notes)]


def headline(table: Rating) -> str:
    interval = table.overall_interval
    return (
        f"{percent(table.overall_accuracy)}%"
        + (f" (95% interval {span(interval, percent)})" if interval else "")
        + f". {BASES[table.basis]}, n = {table.sample_count:,}."
    )


def _overall(table: Rating) -> Listing:
    rows = [
        ["Overall accuracy (%)", percent(table.overall_accuracy)],
        ["Quantity disagreement (%)", percent(table.quantity_disagreement), ""],
        ["Allocation disagreement (%)", percent(table.allocation_disagreement), ""],
        ["Kappa", decimal(table.kappa), span(table.kappa_interval, decimal)],
    ]
    rows[0].append(span(table.overall_interval, percent))
    if table.kappa_variance is not None:
        rows.append(["Variance of kappa", f"{table.kappa_variance:.6f}", ""])
    caption = "Overall agreement. The error is split as by Pontius and Millones (2011)."
    return Listing(caption, table.basis, ["Measure", "Value", "95% interval"], rows)


def _by_class(table: Rating) -> Listing:
    measures = {
        "User's accuracy (%)": (table.users_accuracy, table.users_intervals),
        "Producer's accuracy (%)": (table.producers_accuracy, table.producers_intervals),
    }
    if isinstance(table, Estimate):
        measures["F1 (%)"] = table.f1, table.f1_intervals
    rows = [
        [
            name,
            *(with_span(values[n], intervals[n]) for values, intervals in measures.values()),
            decimal(table.conditional_kappa[n]),
        ]
        for n, name in enumerate(table.classes)
    ]
    head = ["Class", *measures, "Conditional kappa"]
    if isinstance(table, Estimate) and table.conditional_kappa_variances:
        head.append("Its variance")
        for row, variance in zip(rows, table.conditional_kappa_variances, strict=True):
            row.append(f"{variance:.6f}" if variance else NONE)
    caption = "Accuracy by class, with 95% intervals where the samples vary. A dash is undefined."
    return Listing(caption, table.basis, head, rows, table.colours)


def _counts(table: Rating, unit: str) -> Listing:
    names, caption = (table.classes, table.classes), f"Error matrix in {unit}."
    return matrix(
        caption, table.basis, _MAP_AND_REFERENCE, names, table.matrix, count, table.colours
    )


def _design(table: Estimate) -> Listing:
    design, ha = table.design, hectares(table.design.area_ha)
    rows = [
        [
            s.name,
            count(s.pixels),
            ha(s.area_ha),
            f"{s.area_ha / design.area_ha:.4f}",
            count(s.points),
        ]
        for s in design.strata
    ]
    head = ["Stratum", "Pixels", "Area (ha)", "Weight", "Points drawn"]
    return Listing(f"The sample's design (seed {design.seed}).", None, head, rows)


def _account(table: Estimate) -> str:
    points = table.points
    reasons = {
        "on nodata": points.on_nodata,
        "on training pixels": points.in_training,
        "not labelled": points.unlabelled,
        "marked unsure": points.unsure,
        "disputed": points.unsettled,
    }
    lost = "; ".join(f"{number:,} {reason}" for reason, number in reasons.items() if number)
    return f"Of the {points.drawn:,} points drawn, {points.used:,} were used" + (
        f" ({lost})." if lost else "."
    )


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return decimal(cell) if abs(cell) < 1000 else count(cell)
    return NONE if cell is None else str(cell)
