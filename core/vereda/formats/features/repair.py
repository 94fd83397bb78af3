"""Make each geometry valid and flat, or leave it out, and say which."""

from typing import Any

import numpy as np
import shapely

from vereda.engine.values import Array
from vereda.errors import NeedsChoice
from vereda.formats.features.layer import Records, numbered

MAX_CROSSINGS = 1000
_COLLECTION = shapely.GeometryType.GEOMETRYCOLLECTION


def repaired(records: Records, source: str) -> tuple[Array, tuple[str, ...]]:
    """The geometries, with None for those that cannot be used, and notes."""
    geometries = records.geometries.copy()
    raised = shapely.has_z(geometries) | shapely.has_m(geometries)
    geometries[raised] = shapely.force_2d(geometries[raised])
    notes: list[str] = []

    def report(what: str, which: Array, leave_out: bool = False) -> None:
        notes.extend(numbered(what, source, records.numbers[which], records.noun))
        if leave_out:
            geometries[which] = None

    def absent() -> Array:
        return np.asarray(shapely.is_missing(geometries) | shapely.is_empty(geometries))

    report("Left out, with no readable geometry", absent(), leave_out=True)
    report("Left out, off the Earth", _misplaced(records, source), leave_out=True)
    mixed = np.zeros(len(geometries), bool)
    for index in np.flatnonzero(shapely.get_type_id(geometries) == _COLLECTION):
        geometries[index], mixed[index] = _largest_kind(geometries[index])
    report("Mixed points, lines and polygons, of which the largest kind was kept", mixed)

    broken = ~shapely.is_valid(geometries) & ~absent()
    tangled = broken & (shapely.get_num_coordinates(geometries) > 50)
    tangled[tangled] = [_is_tangled(geometry) for geometry in geometries[tangled]]
    report(f"Left out, crossing itself over {MAX_CROSSINGS:,} times", tangled, leave_out=True)
    broken &= ~tangled
    geometries[broken] = shapely.make_valid(
        geometries[broken], method="structure", keep_collapsed=False
    )
    report("Repaired, where the outline crossed itself", broken & ~absent())
    report("Left out, with no area or length", broken & absent(), leave_out=True)
    report("Lines, which take only the pixels under them", shapely.get_dimensions(geometries) == 1)
    return geometries, tuple(notes)


def _misplaced(records: Records, source: str) -> Array:
    geometries, crs = records.geometries, records.crs
    points, owners = shapely.get_coordinates(geometries, return_index=True)
    in_degrees = crs is not None and crs.is_geographic
    outside = ~(np.abs(points) <= ((360, 90) if in_degrees else 1e9)).all(axis=1)
    if in_degrees and 2 * outside.sum() > len(points):
        x, y = points[outside][0]
        raise NeedsChoice(
            f"{source} has coordinates such as {x:.10g}, {y:.10g}, which are not longitude and "
            "latitude. Give its coordinate system, such as EPSG:32722, or check their order.",
            "crs",
            records.fields if "x" in records.found else (),  # the columns may be swapped
        )
    return np.bincount(owners[outside], minlength=len(geometries)) > 0


def _largest_kind(collection: Any) -> tuple[Any, bool]:
    """The polygons of a collection, or else its lines or points, and whether it held more."""
    parts = shapely.get_parts(collection)
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts = shapely.get_parts(parts)
    parts = parts[~shapely.is_empty(parts)]
    dimensions = shapely.get_dimensions(parts)
    kept = parts[dimensions == dimensions.max()]
    join = (shapely.multipoints, shapely.multilinestrings, shapely.multipolygons)[dimensions.max()]
    return kept[0] if len(kept) == 1 else join(kept), len(kept) < len(parts)


def _is_tangled(geometry: Any) -> bool:
    """Repair takes time for each crossing, and a scribble has the square of its vertices."""
    rings = shapely.get_rings(shapely.get_parts(geometry))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    edges = shapely.linestrings(np.stack([points[:-1], points[1:]], axis=1)[ring[1:] == ring[:-1]])
    tree, crossings = shapely.STRtree(edges), 0
    for start in range(0, len(edges), 16):
        crossings += tree.query(edges[start : start + 16], predicate="crosses").shape[1]
        if crossings > 2 * MAX_CROSSINGS:  # each is met from both edges
            return True
    return False
