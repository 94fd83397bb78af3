"""Correct a map with polygons."""

import json
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field, field_validator
from shapely.errors import ShapelyError

from vereda.assess.legends import legend_of
from vereda.classify.majority import classes_only
from vereda.classify.maps import redrawn
from vereda.classify.working_map import code_of
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Operation,
    Raster,
    RasterInfo,
    Samples,
    Shapes,
    Window,
)
from vereda.engine.bands import Frozen
from vereda.engine.footprints import Footprints
from vereda.engine.grid import WGS84
from vereda.engine.legend import ClassName
from vereda.errors import counted


class HandEdit(Frozen):
    geometry: dict[str, Any] = Field(description="GeoJSON, in longitude and latitude.")
    label: ClassName

    @field_validator("geometry")
    @classmethod
    def _on_earth(cls, geometry: dict[str, Any]) -> dict[str, Any]:
        points = shapely.get_coordinates(_shape(geometry))
        if not points.size or (abs(points) > (360, 90)).any():
            raise ValueError("give coordinates in degrees: longitude first, then latitude")
        return geometry


def _shape(geometry: dict[str, Any]) -> Any:
    try:
        shape = shapely.force_2d(shapely.from_geojson(json.dumps(geometry)))
    except ShapelyError as error:
        raise ValueError(f"that is not a GeoJSON geometry: {error}") from error
    return shapely.make_valid(shape, method="structure", keep_collapsed=False)


class HandEdits(Frozen):
    edits: Annotated[tuple[HandEdit, ...], Field(max_length=5000)] = Field(
        default=(), description="Polygons and the class that each paints, in order."
    )


class EditMap(HandEdits, Operation):
    """Correct a map by hand: paint polygons over it, whatever class was there.

    The polygons come from a file of samples, from `edits`, or both. Where they overlap the later
    one wins. Nodata stays nodata.
    """

    name = "edit_map"
    title = "Correct by hand"

    def run(self, context: Context, map: ClassMap, polygons: Samples | None = None) -> ClassMap:
        drawn = np.array([_shape(edit.geometry) for edit in self.edits], object)
        layers = [(Shapes(geometries=drawn, crs=WGS84), [edit.label for edit in self.edits])]
        if polygons is not None:
            codes = polygons.legend.map_codes(polygons.codes)
            layers.insert(0, (polygons, [polygons.legend[code].name for code in codes]))
        edited, missed = classes_only(map)[0], 0
        for shapes, labels in (layer for layer in layers if layer[1]):
            legend = legend_of(edited).including(labels)
            info = redrawn(map, legend)
            codes = np.array([code_of(legend, label) for label in labels], info.dtype)
            edited = painted = _Painted(edited, shapes, codes, info)
            missed += int((~painted.footprints.on_grid).sum())
        note = f"Outside the map, and so left out: {counted(missed, 'polygon')}."
        return edited.described(notes=(note,) * bool(missed))


class _Painted(Raster):
    def __init__(self, under: Raster, shapes: Shapes, codes: Array, info: RasterInfo) -> None:
        self._under, self._shapes, self._codes, self.info = under, shapes, codes, info
        self.striped = under.striped
        last_first = np.arange(len(shapes), 0, -1)
        self.footprints = replace(Footprints.of(shapes, info.grid), ranks=last_first)

    def _read(self, window: Window) -> Block:
        block, owners = self._under.read(window), self.footprints.paint(window)[0]
        values = np.where(owners >= 0, self._codes[owners], block.filled(0, self.info.dtype))
        return Block(values, block.band_valid, window)

    def coarser(self, factor: int) -> Raster:
        info = replace(self.info, grid=self.grid.coarser(factor))
        return _Painted(self._under.coarser(factor), self._shapes, self._codes, info)
