import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Literal
from urllib.parse import urlencode

import numpy as np
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from vereda.engine import Band
from vereda.engine.bands import find_band
from vereda.engine.context import usable_cores
from vereda.errors import UnsuitableInput
from vereda_server.access import Bearer, Seeing, TheSite
from vereda_server.addresses import api_root
from vereda_server.fields import Id, Latitude, Longitude, Outgoing, numbers
from vereda_server.layers import signatures
from vereda_server.layers.admission import admit
from vereda_server.layers.catalogue import find_layer
from vereda_server.layers.layer import Layer
from vereda_server.layers.render import image_png, map_png, outline_png

router = APIRouter(prefix="/projects/{project_id}/layers/{layer}", tags=["Layers"])
MAX_ZOOM = 24
Bands = Annotated[str | None, Query(description="One band or three, by number or role: 3,2,1.")]
Limits = Annotated[str | None, Query(description="A value for each band. Default: percentiles.")]
# Apart from the pool that runs the other routes, so that tiles never hold up a save.
_tile_threads = ThreadPoolExecutor(usable_cores() + 1, "tiles")
_tile_turns = asyncio.Semaphore(usable_cores() + 2)


class Stretch(Outgoing):
    low: list[float]
    high: list[float]


class TileJson(Stretch):
    tilejson: Literal["3.0.0"] = "3.0.0"
    tiles: list[str] = Field(
        description="Signed for this layer. Valid for a week, or until the token or session ends."
    )
    bounds: list[float]
    minzoom: int
    maxzoom: int
    native_zoom: int = Field(description="Below it, tiles may come from overviews.")
    bands: list[int]


class Pixel(Outgoing):
    row: int
    column: int
    bands: list[Band]
    values: list[float | None]
    class_name: str | None


@router.get("/tilejson")
def get_tilejson(
    layer: str,
    request: Request,
    access: Seeing,
    bands: Bands = None,
    low: Limits = None,
    high: Limits = None,
) -> TileJson:
    opened = find_layer(access, layer)
    shown, lows, highs = _style(opened, bands, low, high)
    style = {"bands": shown, "low": lows, "high": highs} if lows else {}
    query = {name: ",".join(map(str, values)) for name, values in style.items()}
    query["signature"] = signatures.sign(access, layer)
    folder = f"{api_root(request)}/projects/{access.project.id}/layers/{layer}/tiles"
    return TileJson(
        tiles=[f"{folder}/{{z}}/{{x}}/{{y}}.png?{urlencode(query, safe=',')}"],
        bounds=list(opened.bounds),
        minzoom=opened.min_zoom,
        maxzoom=MAX_ZOOM,
        native_zoom=opened.native_zoom,
        bands=list(shown),
        low=lows,
        high=highs,
    )


@router.get(
    "/tiles/{z}/{x}/{y}.png",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
async def get_tile(
    project_id: Id,
    layer: str,
    z: Annotated[int, Path(ge=0, le=MAX_ZOOM)],
    x: Annotated[int, Path(ge=0, le=2 ** (MAX_ZOOM + 1))],
    y: Annotated[int, Path(ge=0, le=2**MAX_ZOOM)],
    request: Request,
    site: TheSite,
    bearer: Bearer,
    bands: Bands = None,
    low: Limits = None,
    high: Limits = None,
    signature: Annotated[str | None, Query(description="From the layer's TileJSON.")] = None,
) -> Response:
    def render() -> bytes:
        opened = admit(site, request, bearer, signature, project_id, layer)
        shown, lows, highs = _style(opened, bands, low, high)
        block = opened.tile(shown, z, x, y)
        if opened.outlined:
            return outline_png(block)
        legend = opened.raster.info.legend
        return map_png(block, legend) if legend and not lows else image_png(block, lows, highs)

    async with _tile_turns:
        if await request.is_disconnected():  # the user has moved on while it waited
            return Response(status_code=204)
        png = await asyncio.wrap_future(_tile_threads.submit(render))
    cached = {"Cache-Control": "private, max-age=604800, immutable"}
    return Response(png, media_type="image/png", headers=cached)


@router.get("/stretch")
def get_stretch(
    layer: str,
    access: Seeing,
    bands: Bands = None,
    percent: Annotated[float, Query(ge=0, lt=50, description="Cut at each end.")] = 2,
    bbox: Annotated[str | None, Query(description="west,south,east,north")] = None,
) -> Stretch:
    opened = find_layer(access, layer)
    low, high = opened.stretch(_bands(opened, bands), percent, tuple(numbers(bbox, "bbox", 4)))
    return Stretch(low=low, high=high)


@router.get("/pixel")
def get_pixel(layer: str, access: Seeing, lon: Longitude, lat: Latitude) -> Pixel:
    """Values are null in gaps and off the layer."""
    raster = find_layer(access, layer).raster
    row, column, *_ = pixel = raster.grid.pixel_at(lon, lat)
    found = raster.read(pixel).filled(np.nan, np.float64).ravel().tolist()
    values = [value if np.isfinite(value) else None for value in found]
    legend = raster.info.legend
    entry = legend.find(int(values[0])) if legend and values[0] is not None else None
    name = entry.name if entry else None
    return Pixel(row=row, column=column, bands=list(raster.bands), values=values, class_name=name)


def _bands(layer: Layer, text: str | None) -> tuple[int, ...]:
    if not text:
        return layer.default_bands
    if text.count(",") not in (0, 2):
        raise UnsuitableInput("Show one band as grey, or three as red, green and blue.")
    return tuple(find_band(layer.raster.bands, band) + 1 for band in text.split(","))


def _style(
    layer: Layer, bands: str | None, low: str | None, high: str | None
) -> tuple[tuple[int, ...], list[float], list[float]]:
    """The bands to show and their stretch, which classes and segments do not have."""
    shown = _bands(layer, bands)
    if layer.outlined or (layer.raster.info.legend is not None and shown == (1,)):
        return shown, [], []
    lows = numbers(low, "low", len(shown)) or layer.default_stretch(shown)[0]
    return shown, lows, numbers(high, "high", len(shown)) or layer.default_stretch(shown)[1]
