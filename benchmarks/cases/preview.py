"""From a saved sample to 20 repainted tiles, through a real server."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

import httpx2
import numpy as np

from benchmarks.case import CORES, Case, Contender, Job
from benchmarks.drawn import PATCH_PX, patches_of, square
from tests.support.servers import vereda_server
from vereda.client import Client
from vereda.formats.images import open_image

_ACROSS, _DOWN, _TILE_PX = 5, 4, 256
_BROWSER_CONNECTIONS = 6


def repaint(method: str) -> Contender:
    def prepare(scene: Path, scratch: Path) -> Job:
        running = ExitStack()
        server = running.enter_context(vereda_server(scratch))
        Finalize(None, running.close, exitpriority=0)  # a pool's process skips `atexit`
        project = Client(server.url, server.token).create_project("Benchmark")
        scene_id = project.add_scene(scene / "scene.tif").id
        http = httpx2.Client(
            base_url=f"{server.url}/api/v1/projects/{project.id}/",
            headers={"Authorization": f"Bearer {server.token}"},
            timeout=300,
        )

        def ask(route: str, body: Any = None) -> Any:
            answer = http.request("GET" if body is None else "POST", route, json=body)
            return answer.raise_for_status().json()

        grid, patches = open_image([scene / "scene.tif"]).grid, patches_of(scene)
        labels = sorted({label for *_, label in patches})
        classes = {label: ask("classes", {"name": f"Class {label}"})["id"] for label in labels}

        ask("samples/edits", {"create": [square(grid, r, c, classes[n]) for r, c, n in patches]})
        turns = itertools.count()

        def job() -> None:
            ask(
                "samples/edits",
                {"create": [square(grid, 0, 3 * next(turns), classes[labels[0]], 2)]},
            )
            fit = ask("previews", {"scene_id": scene_id, "method": method})
            (live,) = ask(f"jobs/{fit['id']}?wait=60")["results"]
            addresses = _middle_tiles(ask(f"layers/{live['layer']}/tilejson"))
            with ThreadPoolExecutor(_BROWSER_CONNECTIONS) as pool:
                for tile in pool.map(http.get, addresses):
                    tile.raise_for_status()

        return job

    return prepare


def _middle_tiles(tilejson: dict[str, Any]) -> list[str]:
    """At the first zoom that shows every pixel, where the preview equals the map."""
    west, south, east, north = tilejson["bounds"]
    z = tilejson["native_zoom"]
    x = round(((west + east) / 720 + 0.5) * 2**z - _ACROSS / 2)
    northing = math.asinh(math.tan(math.radians(south + north) / 2))
    y = round((0.5 - northing / math.tau) * 2**z - _DOWN / 2)
    places = itertools.product(range(x, x + _ACROSS), range(y, y + _DOWN))
    return [tilejson["tiles"][0].format(z=z, x=x, y=y) for x, y in places]


def refit_and_predict(scene: Path, scratch: Path) -> Job:
    """On the same training pixels, with everything already in memory."""
    from sklearn.ensemble import RandomForestClassifier

    image, patches = open_image([scene / "scene.tif"]).read().floats(), patches_of(scene)
    squares = [image[:, r : r + PATCH_PX, c : c + PATCH_PX] for r, c, _ in patches]
    features = np.concatenate([square.reshape(len(image), -1).T for square in squares])
    labels = np.repeat([label for *_, label in patches], PATCH_PX**2)
    view = image[:, : _DOWN * _TILE_PX, : _ACROSS * _TILE_PX].reshape(len(image), -1).T.copy()
    forest = RandomForestClassifier(100, n_jobs=CORES, random_state=0)
    return lambda: forest.fit(features, labels).predict(view)


CASES = [
    Case("Live preview, forest", 2048, repaint("forest"), {"scikit-learn": refit_and_predict}),
    Case("Live preview, maximum likelihood", 2048, repaint("mlc")),
]
