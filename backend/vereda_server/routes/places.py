"""Questions about one place on a layer."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query

from vereda.classify.grow import grow_region
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput
from vereda.segment.outlines import segment_at
from vereda_server.access import Reading, Seeing
from vereda_server.fields import Geometry, Latitude, Longitude, Outgoing
from vereda_server.layers.catalogue import find_layer

router = APIRouter(prefix="/projects/{project_id}/layers/{layer}", tags=["Layers"])
Coordinate = Annotated[float, Query(gt=-1e9, lt=1e9)]


class Region(Outgoing):
    geometry: Geometry
    pixel_count: int


class Place(Outgoing):
    lon: float
    lat: float


@router.get("/region")
def get_region(
    layer: str,
    access: Seeing,
    lon: Longitude,
    lat: Latitude,
    tolerance: Annotated[
        float, Query(ge=0, le=100, description="In percent of each band's 2-98% range.")
    ] = 10,
    radius_px: Annotated[int, Query(ge=1, le=128, description="How far it may reach.")] = 15,
) -> Region:
    """The connected pixels that resemble the one at a place, as a polygon for a sample."""
    opened = find_layer(access, layer)
    bands = enumerate(opened.raster.bands, 1)
    compared = tuple(number for number, band in bands if band.role != "quality") or (1,)
    low, high = opened.default_stretch(compared)
    tolerances = np.subtract(high, low) * tolerance / 100
    region = grow_region(opened.raster.select(compared), lon, lat, tolerances, radius_px)
    return Region(geometry=Geometry.of(region.polygon), pixel_count=region.pixel_count)


@router.get("/segment")
def get_segment(layer: str, access: Reading, lon: Longitude, lat: Latitude) -> Region:
    """The segment at a place, as a polygon for a sample."""
    opened = find_layer(access, layer)
    if not opened.outlined:
        raise UnsuitableInput("This layer has no segments. Make them with `segment`.")
    outline, pixels = segment_at(opened.raster, lon, lat)
    return Region(geometry=Geometry.of(outline), pixel_count=pixels)


@router.get("/place")
def get_place(layer: str, access: Seeing, x: Coordinate, y: Coordinate) -> Place:
    """The longitude and latitude of an easting and northing in the layer's coordinate system."""
    grid = find_layer(access, layer).raster.grid
    column, row = grid.to_pixels(x, y, grid.crs)
    if not (0 <= column <= grid.width and 0 <= row <= grid.height):
        raise UnsuitableInput(
            f"That is off the image ({grid}). Give the easting first, then the northing."
        )
    lon, lat = grid.to_ground(column, row, WGS84)
    return Place(lon=float(lon), lat=float(lat))
