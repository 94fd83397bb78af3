"""Design-based class areas within zones, from a reference sample of the whole map."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.assess.accuracy import Interval, defined
from vereda.assess.checked import AgainstReference, overlay, weigh_overlays
from vereda.assess.estimator import Estimator, Figure
from vereda.assess.spatial_statistics import FEWEST_EFFECTIVE, effective_size
from vereda.assess.zones import points_in_zones, zone_areas
from vereda.engine import Array, ClassMap, Context, Raster, Samples, Shapes, Table
from vereda.engine.reference import ReferenceSample
from vereda.engine.values import Cell
from vereda.errors import listing

_FEW_POINTS = 10


class AreaInZone(BaseModel):
    name: str
    points: int = Field(description="Those of the zone that were labelled as this class.")
    mapped_ha: float = Field(description="By counting pixels, errors included.")
    area_ha: float = Field(description="Estimated from the reference.")
    standard_error_ha: float | None
    interval_ha: Interval | None = Field(description="95%. Null where the points do not vary.")


class ZoneEstimate(BaseModel):
    name: str
    total_ha: float = Field(description="The zone's mapped pixels, which its estimates add up to.")
    areas: list[AreaInZone]


class ZoneEstimates(Table):
    """Zones with too few points are left out."""

    type: Literal["zone_estimates"] = "zone_estimates"
    basis: Literal["design_based"] = "design_based"
    explanation: str
    zones: list[ZoneEstimate]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [
            ["Zone", "Class", "Points", "Mapped (ha)", "Estimated (ha)", "95% from", "to"]
        ]
        rows += [
            [zone.name, a.name, a.points, a.mapped_ha, a.area_ha, *(a.interval_ha or (None, None))]
            for zone in self.zones
            for a in zone.areas
        ]
        return [*rows, [], ["Basis", self.explanation]]


def zone_estimates(
    class_map: Raster,
    sample: ReferenceSample,
    zones: Samples,
    training: Sequence[Shapes] = (),
    context: Context | None = None,
    rename: Mapping[str, str] | None = None,
) -> ZoneEstimates:
    """Each class's weighted share of a zone's points, times the zone's mapped area."""
    context = context or Context()
    found = overlay(class_map, sample, training, context.stage(0, 0.3), rename or {})
    counted = zone_areas(class_map, zones, context.stage(0.3, 0.9))
    weighting = weigh_overlays(sample, [found])
    estimator, points = weighting.estimator, weighting.points
    members = points_in_zones(zones, class_map.grid, found.rows[points], found.columns[points])
    labels, estimated, sparse = found.reference[points], list[ZoneEstimate](), list[str]()
    for number, zone in enumerate(counted.zones):
        context.progress(0.9 + 0.1 * number / len(counted.zones))
        inside = weighting.inside & np.isin(np.arange(len(points)), members[zone.name])
        if effective_size(estimator.weights[inside]) < FEWEST_EFFECTIVE:
            sparse.append(zone.name)
            continue
        mapped = dict(zip(counted.classes, zone.areas_ha, strict=True))
        areas = [
            _area(c.name, mapped.get(c.name, 0), estimator, truly, inside, zone.total_ha)
            for c in found.legend.classes
            if (truly := inside & (labels == c.code)).any() or mapped.get(c.name)
        ]
        estimated.append(ZoneEstimate(name=zone.name, total_ha=zone.total_ha, areas=areas))
    notes = [*found.notes, *weighting.notes, *counted.notes]
    if sparse:
        notes.append(
            f"Not estimated, with fewer than {FEWEST_EFFECTIVE} effective points: "
            f"{listing(sparse, 20)}. Draw a larger sample, or join zones."
        )
    if any(area.points < _FEW_POINTS for zone in estimated for area in zone.areas):
        notes.append(
            f"Where a class has fewer than {_FEW_POINTS} points in a zone, its interval is rough. "
            "With none, its estimate of 0 does not show that it is absent."
        )
    return ZoneEstimates(
        notes=tuple(notes),
        explanation=f"Design-based: estimated for each zone from its own points of "
        f"{sample.design.describe()}. The estimates of a zone add up to its mapped area.",
        zones=estimated,
    )


def _area(
    name: str, mapped_ha: float, estimator: Estimator, truly: Array, inside: Array, total_ha: float
) -> AreaInZone:
    share = estimator.ratio(truly, inside)
    area = Figure(share.value * total_ha, share.standard_error * total_ha)
    return AreaInZone(
        name=name,
        points=int(truly.sum()),
        mapped_ha=mapped_ha,
        area_ha=area.value,
        standard_error_ha=defined(area.standard_error),
        interval_ha=area.interval(highest=total_ha),
    )


class EstimateZones(AgainstReference):
    """Estimate each class's true area in each zone, from a reference sample of the whole map.

    A class's share of a zone is a stratified ratio estimate (Stehman 2014). Only the zone's own
    points count, so one with fewer than 20 effective points is left out.
    """

    name = "zone_estimates"
    title = "Estimate areas by zone"

    def run(
        self,
        context: Context,
        map: ClassMap,
        reference: ReferenceSample,
        zones: Samples,
        training: list[Shapes] | None,
    ) -> ZoneEstimates:
        return zone_estimates(map, reference, zones, training or (), context, self.rename)
