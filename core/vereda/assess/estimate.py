"""Design-based accuracy and area, from a reference sample."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Interval, Rating, defined
from vereda.assess.areas import Areas, class_areas
from vereda.assess.checked import NODATA, AgainstReference, overlay, weigh_overlays
from vereda.assess.estimator import Z_95, Estimator, Figure
from vereda.assess.matrix import disagreement, matrix_agreement
from vereda.assess.weighting import PointAccount, Weighting
from vereda.engine import Array, ClassMap, Context, LegendClass, Raster, Shapes
from vereda.engine.reference import Design, ReferenceSample
from vereda.engine.values import Cell
from vereda.errors import listing

_SAME_AREA = 0.005


class AdjustedArea(BaseModel):
    code: int
    name: str
    colour: str
    mapped_pixels: int
    mapped_ha: float = Field(description="By counting pixels, errors included.")
    area_ha: float = Field(description="Estimated from the reference.")
    standard_error_ha: float | None
    interval_ha: Interval | None = Field(description="95%.")
    share: float
    share_standard_error: float | None


class Estimate(Rating):
    """Design-based figures. Intervals are 95%, and null where the sample shows no variation."""

    type: Literal["estimate"] = "estimate"
    design: Design
    estimator: str = Field(description="Its name and source.")
    points: PointAccount
    proportions: list[list[float]] = Field(description="The matrix as shares of the area.")
    overall_standard_error: float | None
    users_standard_errors: list[float | None]
    producers_standard_errors: list[float | None]
    f1: list[float | None]
    f1_intervals: list[Interval | None]
    conditional_kappa_variances: list[float | None] = Field(
        default=[], description="Empty in an estimate that an earlier release stored."
    )
    areas: list[AdjustedArea]
    total_ha: float

    def sections(self) -> dict[str, list[list[Cell]]]:
        """Tables by title, each with its headings first."""
        return {
            "Overall": [
                ["Measure", "Value", "95% from", "to"],
                ["Overall accuracy", self.overall_accuracy, *_ends(self.overall_interval)],
                ["Kappa", self.kappa, *_ends(self.kappa_interval)],
                ["Kappa's variance", self.kappa_variance],
                ["Quantity disagreement", self.quantity_disagreement],
                ["Allocation disagreement", self.allocation_disagreement],
                ["Points drawn", self.points.drawn],
                ["Points used", self.points.used],
            ],
            "Areas": [
                ["Class", "Mapped pixels", "Mapped (ha)", "Estimated (ha)", "95% from", "to"],
                *(
                    [a.name, a.mapped_pixels, a.mapped_ha, a.area_ha, *_ends(a.interval_ha)]
                    for a in self.areas
                ),
            ],
            "Accuracy by class": self._by_class(),
            "Error matrix in points": self._matrix(self.matrix),
            "Error matrix in shares of the area": self._matrix(self.proportions),
        }

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for title, table in self.sections().items():
            rows += [[title], *table, []]
        return [*rows, ["Basis", self.explanation]]

    def _by_class(self) -> list[list[Cell]]:
        measures = {
            "User's accuracy": (self.users_accuracy, self.users_intervals),
            "Producer's accuracy": (self.producers_accuracy, self.producers_intervals),
            "F1": (self.f1, self.f1_intervals),
        }
        headings = [cell for name in measures for cell in (name, "95% from", "to")]
        rows: list[list[Cell]] = [["Class", *headings, "Conditional kappa", "Its variance"]]
        for n, name in enumerate(self.classes):
            cells = [c for values, ends in measures.values() for c in (values[n], *_ends(ends[n]))]
            variance = self.conditional_kappa_variances[n : n + 1]
            rows.append([name, *cells, self.conditional_kappa[n], *variance])
        return rows

    def _matrix(self, cells: Sequence[Sequence[float]]) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Map (rows) \\ Reference (columns)", *self.classes, "Total"]]
        for name, row in zip([*self.classes, "Total"], [*cells, np.sum(cells, 0)], strict=True):
            rows.append([name, *np.asarray(row).tolist(), np.sum(row).item()])
        return rows


def estimate(
    class_map: Raster,
    sample: ReferenceSample,
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    rename: Mapping[str, str] | None = None,
) -> Estimate:
    """Accuracy and areas of any map of the sampled ground, less the points in `training`."""
    context = context or Context()
    found = overlay(class_map, sample, training, context.stage(0, 0.4), rename or {})
    weighting, classes = weigh_overlays(sample, [found]), found.legend.classes
    estimator, inside, count = weighting.estimator, weighting.inside, len(classes)
    mapped, reference = (
        np.where(inside, np.searchsorted(found.legend.codes, codes[weighting.points]), NODATA)
        for codes in (found.mapped, found.reference)
    )
    cells, weights = (mapped * count + reference)[inside], estimator.weights[inside]
    matrix = np.bincount(cells, minlength=count**2).reshape(count, count)
    proportions = np.bincount(cells, weights / weights.sum(), count**2).reshape(count, count)

    correct = inside & (mapped == reference)
    overall = estimator.ratio(correct, inside)
    users, producers, f1 = list[Figure](), list[Figure](), list[Figure]()
    for n in range(count):
        both = correct & (mapped == n)
        users.append(estimator.ratio(both, mapped == n))
        producers.append(estimator.ratio(both, reference == n))
        f1.append(estimator.ratio(2 * both, 1 * (mapped == n) + (reference == n)))
    kappa = _kappa(estimator, proportions, mapped, reference)
    conditional = [_conditional_kappa(estimator, mapped, reference, n) for n in range(count)]
    quantity, allocation = disagreement(proportions)
    counted = class_areas(class_map, context.stage(0.4, 1))
    areas = [_area(one, reference == n, weighting, counted) for n, one in enumerate(classes)]
    named = _estimator_name(sample.design, weighting)
    remarks = _remarks(classes, users, producers, counted, sample.design)
    remarks += _fragile(areas, estimator, mapped)
    return Estimate(
        notes=(*found.notes, *weighting.notes, *remarks),
        basis="design_based",
        explanation=f"Design-based: estimated for the whole map from {sample.design.describe()}, "
        f"with the {named}. The 95% intervals are {Z_95} standard errors each way, and take the "
        "reference labels to be right.",
        design=sample.design,
        estimator=named,
        points=weighting.account,
        classes=[one.name for one in classes],
        codes=found.legend.codes,
        colours=[one.colour for one in classes],
        matrix=matrix.tolist(),
        proportions=proportions.tolist(),
        overall_accuracy=overall.value,
        overall_standard_error=defined(overall.standard_error),
        overall_interval=overall.interval(),
        users_accuracy=[defined(one.value) for one in users],
        users_standard_errors=[defined(one.standard_error) for one in users],
        users_intervals=[one.interval() for one in users],
        producers_accuracy=[defined(one.value) for one in producers],
        producers_standard_errors=[defined(one.standard_error) for one in producers],
        producers_intervals=[one.interval() for one in producers],
        f1=[defined(one.value) for one in f1],
        f1_intervals=[one.interval() for one in f1],
        kappa=defined(kappa.value),
        kappa_variance=defined(kappa.standard_error**2),
        kappa_interval=kappa.interval(lowest=-1),
        conditional_kappa=[defined(one.value) for one in conditional],
        conditional_kappa_variances=[defined(one.standard_error**2) for one in conditional],
        quantity_disagreement=quantity,
        allocation_disagreement=allocation,
        pixel_count=weighting.account.used,
        sample_count=weighting.account.used,
        areas=areas,
        total_ha=float(weights.sum()),
    )


def _kappa(estimator: Estimator, proportions: Array, mapped: Array, reference: Array) -> Figure:
    """By the delta method under the design. The textbook variance holds only for equal weights."""
    kappa, inside = float(matrix_agreement(proportions).kappa), mapped != NODATA
    rows, columns = proportions.sum(axis=1), proportions.sum(axis=0)
    chance = rows @ columns
    if not chance < 1 - 1e-12:
        return Figure(np.nan, np.nan)
    slopes = (mapped == reference) - (1 - kappa) * (columns[mapped] + rows[reference])
    weights = estimator.weights * inside
    centred = inside * (slopes - np.average(slopes, weights=weights))
    return Figure(kappa, estimator.standard_error(centred / (1 - chance) / weights.sum()))


def _conditional_kappa(estimator: Estimator, mapped: Array, reference: Array, n: int) -> Figure:
    """1 - (1 - user's accuracy) / (1 - the class's true share), with the delta method's error."""
    inside, shown, other = mapped != NODATA, mapped == n, (mapped != NODATA) & (reference != n)
    if not (shown.any() and other.any()):
        return Figure(np.nan, np.nan)
    weights = estimator.weights
    commission, rest = (estimator.ratio(other & x, x).value for x in (shown, inside))
    of_commission = shown * (other - commission) / (weights @ shown)
    of_rest = inside * (other - rest) / (weights @ inside)
    slopes = (commission / rest * of_rest - of_commission) / rest
    return Figure(1 - commission / rest, estimator.standard_error(slopes))


def _area(entry: LegendClass, truly: Array, weighting: Weighting, counted: Areas) -> AdjustedArea:
    estimator = weighting.estimator
    share = estimator.ratio(truly, weighting.inside)
    area = Figure(float(estimator.weights @ truly), estimator.standard_error(truly))
    on_map = next((one for one in counted.classes if one.code == entry.code), None)
    return AdjustedArea(
        **entry.model_dump(exclude={"parent"}),
        mapped_pixels=on_map.pixels if on_map else 0,
        mapped_ha=on_map.area_ha if on_map else 0,
        area_ha=area.value,
        standard_error_ha=defined(area.standard_error),
        interval_ha=area.interval(highest=float(estimator.weights.sum())),
        share=share.value,
        share_standard_error=defined(share.standard_error),
    )


def _estimator_name(design: Design, weighting: Weighting) -> str:
    kind = "stratified" if design.method == "stratified" else "post-stratified"
    source = "Stehman (2014)" if weighting.corrected else "Olofsson et al. (2014)"
    return f"{kind} estimator of {source}"


def _remarks(
    classes: Sequence[LegendClass],
    users: list[Figure],
    producers: list[Figure],
    counted: Areas,
    design: Design,
) -> list[str]:
    notes = []
    by_class = zip(classes, users, producers, strict=True)
    if flat := [c.name for c, *both in by_class if any(f.standard_error <= 1e-12 for f in both)]:
        notes.append(
            f"An interval is missing for {listing(flat)}, where the points were all right or all "
            "wrong. That does not make the figure exact: a rare error can escape the sample."
        )
    if abs(counted.total_ha / design.area_ha - 1) > _SAME_AREA:
        notes.append(
            f"The map covers {counted.total_ha:,.0f} ha, and the sample was drawn from "
            f"{design.area_ha:,.0f} ha. The estimates are for the ground that both cover, and the "
            "mapped areas for the whole map."
        )
    if design.method == "systematic":
        notes.append(
            "A systematic sample has no unbiased variance. Its intervals are those of a random "
            "sample, which are usually a little too wide."
        )
    return notes


def _fragile(areas: list[AdjustedArea], estimator: Estimator, mapped: Array) -> list[str]:
    """Normal intervals run short for a rare class whose omissions hide among heavy points."""
    names = [
        area.name
        for n, area in enumerate(areas)
        if area.interval_ha
        and estimator.weights[mapped != n].max(initial=0) > (area.standard_error_ha or 0)
    ]
    note = (
        f"One more point of {listing(names)} in a large stratum would move its area by more than "
        "a standard error, so the interval may be too narrow. More points in the large strata help."
    )
    return [note] if names else []


def _ends(ends: Interval | None) -> tuple[Cell, Cell]:
    return ends or (None, None)


class EstimateAccuracy(AgainstReference):
    """Estimate a map's accuracy and its classes' true areas from a reference sample.

    Uses the stratified estimator that the sample's design calls for (Olofsson et al. 2014; Stehman
    2014). Points that the training samples cover are left out and counted.
    """

    name = "estimate"
    title = "Estimate accuracy and area"

    def run(
        self,
        context: Context,
        map: ClassMap,
        reference: ReferenceSample,
        training: list[Shapes] | None,
    ) -> Estimate:
        return estimate(map, reference, training or (), context, self.rename)
