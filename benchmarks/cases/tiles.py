"""Image tiles for four clients at once. Neither server caches tiles."""

import http.client
import importlib
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import rasterio.shutil

from benchmarks.case import CORES, Case, Job
from tests.support import servers
from tests.support.programs import eventually, free_port
from tests.support.tiles import tile_position
from vereda.client import Client
from vereda.formats.images import open_image

_ZOOM = 12


def titiler_app() -> Any:
    """titiler at its fastest: a web-aligned ZSTD COG, and the lightest PNG compression."""
    from fastapi import FastAPI
    from rio_tiler.profiles import img_profiles
    from titiler.core.factory import TilerFactory

    img_profiles["png"] = {"zlevel": 1}
    app = FastAPI()
    app.include_router(TilerFactory(path_dependency=lambda: os.environ["COG"]).router)
    return app


def _fetch(address: str) -> bool:
    parts = urlsplit(address)
    with closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET", f"{parts.path}?{parts.query}")
        return connection.getresponse().read().startswith(b"\x89PNG")


def _whole_tiles(scene: Path, template: str) -> Job:
    west, south, east, north = open_image([scene / "scene.tif"]).grid.lonlat_bounds
    left, top = map(int, tile_position(west, north, _ZOOM))
    right, bottom = map(int, tile_position(east, south, _ZOOM))
    addresses = [
        template.format(z=_ZOOM, x=x, y=y)
        for x in range(left + 1, right)
        for y in range(top + 1, bottom)
    ]

    def answers() -> bool:
        with suppress(ConnectionError):
            return _fetch(addresses[0])
        return False

    eventually(answers)
    time.sleep(8)  # every process finishes starting

    def job() -> None:
        with ThreadPoolExecutor(4) as clients:
            if not all(clients.map(_fetch, addresses)):
                raise RuntimeError("A tile failed.")

    return job


@contextmanager
def _vereda(scene: Path, scratch: Path) -> Iterator[Job]:
    with servers.vereda_server(scratch) as server:
        layer = (
            Client(server.url, server.token).create_project("Tiles").add_scene(scene / "scene.tif")
        )
        yield _whole_tiles(scene, layer.tiles)


@contextmanager
def _titiler(scene: Path, scratch: Path) -> Iterator[Job]:
    importlib.import_module("titiler.core")
    cog, port = scratch / "web.tif", free_port()
    aligned = {"tiling_scheme": "GoogleMapsCompatible", "resampling": "average", "predictor": "yes"}
    rasterio.shutil.copy(
        scene / "scene.tif", cog, driver="COG", compress="zstd", level=1, **aligned
    )
    command = [sys.executable, "-m", "uvicorn", "--factory", f"{__name__}:titiler_app"]
    command += ["--port", str(port), "--workers", str(CORES), "--log-level", "error"]
    settings = {"COG": cog, "GDAL_CACHEMAX": 1024, "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR"}
    with servers.running(command, scratch / "log", settings | {"PYTHONWARNINGS": "ignore"}):
        query = "bidx=3&bidx=2&bidx=1&rescale=1000,6000&tilesize=256"
        root = f"http://127.0.0.1:{port}/tiles/WebMercatorQuad"
        yield _whole_tiles(scene, root + "/{z}/{x}/{y}.png?" + query)


CASES = [Case("image tiles", 4096, _vereda, {"titiler": _titiler})]
