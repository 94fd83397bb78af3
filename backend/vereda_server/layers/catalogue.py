"""Find a layer by its name, and keep recent ones open."""

import re
from collections.abc import Callable
from threading import Condition

from cachetools import LRUCache, cached

from vereda.engine import Raster
from vereda.engine.operation import RASTER_KINDS
from vereda.formats.raster_file import open_own
from vereda_server.access import Access
from vereda_server.errors import NotFound
from vereda_server.layers.layer import Layer
from vereda_server.models import Result, Scene
from vereda_server.plans import Plan, SceneSource
from vereda_server.site import ProjectFiles

_OPEN_LAYERS = 32


def scene_layer(scene: Scene) -> str:
    """A layer's name holds its content's key, so a browser may cache its tiles for ever."""
    return f"scene-{scene.id}-{SceneSource.of(scene).key[:12]}"


def result_layer(result: Result) -> str | None:
    return f"result-{result.id}-{result.key[:12]}" if result.kind in RASTER_KINDS else None


def find_layer(access: Access, name: str) -> Layer:
    kind, number = re.findall(r"^(scene|result)-(\d{1,9})-|^", name)[0]
    if kind == "scene" and name == scene_layer(scene := access.get(Scene, int(number))):
        return _opened(access.files, name, lambda: SceneSource.of(scene).open(access.files))
    if kind == "result":
        access.require("read")
        if name == result_layer(result := access.get(Result, int(number))):
            return _opened(access.files, name, lambda: open_result(access.files, result))
    raise NotFound(f"This project has no layer '{name[:80]}'. It may have changed: reload.")


def open_result(files: ProjectFiles, result: Result) -> Raster:
    """The stored file or, for a live result, the steps that compute it by window."""
    if not result.live:
        return open_own(files.store().path(result.key, "image"))
    raster = Plan.model_validate(result.plan).evaluation(files).value(result.step)
    assert isinstance(raster, Raster)
    return raster


@cached(LRUCache(_OPEN_LAYERS), key=lambda files, name, _: (files, name), condition=Condition())
def _opened(files: ProjectFiles, name: str, open_raster: Callable[[], Raster]) -> Layer:
    """The condition makes a burst of tile requests wait for one opening, not repeat it."""
    return Layer(open_raster())
