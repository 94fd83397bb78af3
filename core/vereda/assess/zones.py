"""Named polygons, such as districts, and the area of each class inside them."""

from typing import Literal

import numpy as np
import shapely
from pydantic import BaseModel, Field

from vereda.assess.legends import legend_of
from vereda.engine import (
    Array,
    ClassMap,
    Context,
    Grid,
    Legend,
    LegendClass,
    Operation,
    Raster,
    Samples,
    Shapes,
    Table,
    Window,
)
from vereda.engine.footprints import Footprints
from vereda.engine.ground import Ground
from vereda.engine.kernel import kernel
from vereda.engine.legend import MAX_CLASSES, name_key
from vereda.engine.values import Cell
from vereda.errors import LimitExceeded, UnsuitableInput, counted, listing
from vereda.formats.vectors import Features

UNNAMED = "(no name)"


class ZoneArea(BaseModel):
    name: str
    areas_ha: list[float] = Field(description="One for each class.")
    total_ha: float = Field(description="The zone's mapped pixels.")
    whole: bool = Field(description="Whether the map has a class for all of the zone.")


class ZoneAreas(Table):
    """Areas by counting pixels, not corrected for the map's errors."""

    type: Literal["zone_areas"] = "zone_areas"
    classes: list[str]
    colours: list[str]
    zones: list[ZoneArea]

    def rows(self) -> list[list[Cell]]:
        heads = (f"{name} (ha)" for name in self.classes)
        rows: list[list[Cell]] = [["Zone", *heads, "Mapped (ha)", "Wholly mapped"]]
        rows += [[z.name, *z.areas_ha, z.total_ha, "yes" if z.whole else "no"] for z in self.zones]
        return [*rows, [], ["Basis", "Pixel counts, not corrected for the map's errors."]]


def named_zones(shapes: Shapes, field: str = "name") -> Samples:
    """One polygon for each name, in order of name. The legend holds the names."""
    if isinstance(shapes, Features):
        names = _names(shapes, field)
    elif isinstance(shapes, Samples):
        names = [shapes.legend[code].name for code in shapes.codes.tolist()]
    else:
        names = [f"Zone {number}" for number in range(1, len(shapes) + 1)]
    polygons = np.flatnonzero(shapely.get_dimensions(shapes.geometries) == 2)
    if not polygons.size:
        raise UnsuitableInput("Zones must be polygons, and there are none. Choose another layer.")
    members: dict[str, list[int]] = {}
    for index in polygons.tolist():
        members.setdefault(names[index], []).append(index)
    if len(members) > MAX_CLASSES:
        raise LimitExceeded(
            f"There are {len(members):,} zones, and the limit is {MAX_CLASSES:,}. Choose a field "
            "with fewer names, or keep only the zones that lie on the map."
        )
    order = sorted(members, key=lambda name: (name.isdecimal() and len(name), name_key(name)))
    joined = [shapely.union_all(shapes.geometries[members[name]]) for name in order]
    notes = shapes.notes
    if others := len(shapes) - len(polygons):
        notes += (f"Left out, not polygons: {counted(others, 'feature')}.",)
    codes = np.arange(1, len(order) + 1)
    legend = Legend.of(
        LegendClass(code=code, name=name, colour="#777777") for code, name in enumerate(order, 1)
    )
    return Samples(
        geometries=np.array(joined, object),
        crs=shapes.crs,
        notes=notes,
        codes=codes,
        legend=legend,
        ids=codes,
    )


def zone_areas(class_map: Raster, zones: Samples, context: Context | None = None) -> ZoneAreas:
    """A pixel counts in every zone that holds its centre, so zones may overlap."""
    context, legend, grid = context or Context(), legend_of(class_map), class_map.grid
    zones, ground, codes_only = named_zones(zones), Ground(grid), class_map.select([1])
    footprints = Footprints.of(zones, grid)
    if not footprints.on_grid.any():
        raise UnsuitableInput("No zone lies on the map. Check their coordinate system.")
    runs, gap = footprints.runs, len(legend.classes)
    rows = np.ascontiguousarray(runs[:, 0])

    def count(window: Window) -> Array:
        block, sums = codes_only.read(window), np.zeros((len(zones), gap + 1))
        places = np.where(block.valid, np.searchsorted(legend.codes, block.values[0]), gap)
        first, last = np.searchsorted(rows, [window.row, window.row + window.height])
        areas = ground.pixel_areas_m2(window)
        _add(runs[first:last], window.row, window.column, places, areas, sums)
        return sums

    hectares = sum(context.map(count, footprints.windows(context.block_px)), np.zeros(1)) / 1e4
    frame = shapely.box(-0.5, -0.5, grid.width + 0.5, grid.height + 0.5)
    whole = shapely.covers(frame, zones.in_pixels(grid)) & (hectares[:, gap] == 0)
    found = [
        ZoneArea(name=zone.name, areas_ha=row.tolist(), total_ha=row.sum(), whole=bool(covered))
        for zone, row, covered in zip(zones.legend.classes, hectares[:, :gap], whole, strict=True)
    ]
    remarks = {
        "Left out, with no mapped pixel": [z.name for z in found if not z.total_ha],
        "Partly off the map or on nodata": [z.name for z in found if z.total_ha and not z.whole],
        "Smaller than a pixel, so given the pixel they lie in": [
            z.name for z, small in zip(found, footprints.subpixel, strict=True) if small
        ],
    }
    return ZoneAreas(
        notes=(*zones.notes, *(f"{why}: {listing(n)}." for why, n in remarks.items() if n)),
        classes=[entry.name for entry in legend.classes],
        colours=[entry.colour for entry in legend.classes],
        zones=[zone for zone in found if zone.total_ha],
    )


def points_in_zones(zones: Samples, grid: Grid, rows: Array, columns: Array) -> dict[str, Array]:
    """By each zone's name: the positions of those pixels whose centres it holds."""
    # Just off the centre, so that a point on a shared border is in one zone only.
    centres = shapely.STRtree(shapely.points(columns + 0.5 - 1e-7, rows + 0.5 + 1e-7))
    zones = named_zones(zones)
    outlines = zip(zones.legend.classes, zones.in_pixels(grid), strict=True)
    return {zone.name: centres.query(outline, "contains") for zone, outline in outlines}


class NameZones(Operation):
    """Read polygons as named zones, joining those that share a name."""

    name = "zones"
    title = "Name zones"

    field: str = Field(default="name", max_length=200, description="Holds each zone's name.")

    def run(self, context: Context, shapes: Shapes) -> Samples:
        return named_zones(shapes, self.field)


class MeasureZones(Operation):
    """Count the ground that each class covers in each zone.

    A pixel counts in every zone that holds its centre, so zones may overlap. Where the projection
    distorts area, pixels are measured on the ellipsoid.
    """

    name = "zone_areas"
    title = "Areas by zone"

    def run(self, context: Context, map: ClassMap, zones: Samples) -> ZoneAreas:
        return zone_areas(map, zones, context)


def _names(features: Features, field: str) -> list[str]:
    labels = features.labels(field)
    held = {name_key(name): values for name, values in features.fields.items()}[name_key(field)]
    # A district's code, such as 007, is a name and keeps its zeros.
    return [
        (text if isinstance(text, str) and text.isdecimal() else str(label))[:200]
        if label is not None
        else UNNAMED
        for label, text in zip(labels, held, strict=True)
    ]


@kernel
def _add(runs: Array, top: int, left: int, places: Array, areas: Array, sums: Array) -> None:
    for run in range(len(runs)):
        row, zone = runs[run, 0] - top, runs[run, 3]
        for column in range(max(runs[run, 1] - left, 0), min(runs[run, 2] - left, areas.shape[1])):
            sums[zone, places[row, column]] += areas[row, column]
