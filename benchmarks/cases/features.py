import subprocess
from pathlib import Path

import numpy as np
import rasterio
import shapely

from benchmarks.case import CORES, Case, Contender, Job, operation, program
from benchmarks.scene import write
from vereda.engine import Context, Samples
from vereda.features.best_textures import BestTextures
from vereda.formats.images import open_image

_EIGHT_MEASURES = "asm,contrast,corr,var,idm,entr,sa,dv"
_PLOTS, _PLOT_PX, _CLASSES = 250, 10, 10


def _grass_texture(window: int, measures: str = _EIGHT_MEASURES) -> Contender:
    """r.texture has one thread, so each core takes a strip of the image."""

    def prepare(scene: Path, scratch: Path) -> Job:
        with rasterio.open(scene / "grey.tif") as grey:
            strips = np.array_split(grey.read(), CORES, axis=1)
        commands = []
        for number, strip in enumerate(strips):
            write(path := scratch / f"strip{number}.tif", strip)
            script = (
                f"r.in.gdal {path.name} output=grey && "
                'r.external.out directory="$PWD" format=GTiff extension=.tif && '
                f"r.texture grey output=texture{number} size={window} method={measures} --overwrite"
            )
            commands.append(["grass", "--tmp-location", path.name, "--exec", "sh", "-c", script])

        def run(command: list[str]) -> None:
            subprocess.run(command, cwd=scratch, check=True, capture_output=True)

        return lambda: list(Context().map(run, commands))

    return prepare


def _texture(window: int, target: float) -> Case:
    ours = operation("glcm", {"image": "grey.tif"}, window=window, range=(0, 32))
    return Case(f"GLCM {window}x{window}", 1024, ours, {"GRASS": _grass_texture(window)}, target)


def _search(scene: Path, scratch: Path) -> Job:
    """Six bands, eight measures and six windows, under square plots scattered over the scene."""
    grid = open_image([scene / "scene.tif"]).grid
    across = grid.width // _PLOT_PX
    cells = np.random.default_rng(0).choice(across**2, _PLOTS, replace=False)
    corner = _PLOT_PX * np.array(np.divmod(cells, across))
    plots = shapely.box(*grid.to_ground(*corner), *grid.to_ground(*(corner + _PLOT_PX)))
    samples = Samples.labelled(plots, [1 + n % _CLASSES for n in range(_PLOTS)], grid.crs)

    def job() -> None:
        ranking = BestTextures().run(Context(), open_image([scene / "scene.tif"]), samples)
        (scratch / "ranking.csv").write_bytes(ranking.to_csv())

    return job


def _orfeo(application: str, *options: str) -> dict[str, Contender]:
    return {"Orfeo ToolBox": program(f"otbcli_{application}", *options, "-out", "out.tif")}


_SCENE: dict[str, str | list[str]] = {"image": "scene.tif"}
_NDVI = ("-list", "Vegetation:NDVI", "-channels.red", "3", "-channels.nir", "4")
CASES = [
    _texture(9, target=30),
    _texture(31, target=80),
    Case(
        "Texture search, 288 candidates",
        1024,
        _search,
        {"GRASS, one 9x9 texture": _grass_texture(9, "entr")},
        target=1,
    ),
    Case(
        "NDVI",
        4096,
        operation("index", _SCENE, name="ndvi", bands={"red": 3, "nir": 4}),
        _orfeo("RadiometricIndices", "-in", "{scene}/scene.tif", *_NDVI),
    ),
    Case(
        "Band arithmetic",
        4096,
        operation("band_math", _SCENE, expression="sqrt(b4 * b5) / (b3 + 1)"),
        _orfeo("BandMath", "-il", "{scene}/scene.tif", "-exp", "sqrt(im1b4 * im1b5) / (im1b3 + 1)"),
    ),
    Case(
        "Principal components",
        4096,
        operation("pca", _SCENE),
        _orfeo("DimensionalityReduction", "-in", "{scene}/scene.tif", "-nbcomp", "3"),
    ),
    Case(
        "Window statistics 9x9",
        2048,
        operation("window_statistics", {"image": "pan.tif"}, window=9),
        _orfeo("LocalStatisticExtraction", "-in", "{scene}/pan.tif", "-radius", "4"),
    ),
]
