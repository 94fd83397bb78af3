"""Turn everything that a user drops at once into scenes."""

from collections.abc import Sequence
from pathlib import Path

from vereda.engine.raster import Raster
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.formats.archives import unpack
from vereda.formats.georeference import is_on_earth, north_up, unplaced
from vereda.formats.images import open_scene
from vereda.formats.options import ImportOptions
from vereda.formats.recognition import Products
from vereda.formats.scenes import find_scenes

MAX_SCENES = 200


def read_scenes(
    files: Sequence[Path], scratch: Path, options: ImportOptions
) -> list[tuple[str, Raster]]:
    """Each scene's name and stored numbers, north-up. Archives are unpacked under `scratch`."""
    products = Products()
    found = find_scenes(unpack(files, scratch), products)
    if len(found) > MAX_SCENES:
        raise LimitExceeded(f"That is {len(found):,} scenes. Import {MAX_SCENES} at a time.")
    scenes = []
    for scene in found:
        own = options.model_copy(update={"pixel_size": None}) if scene.is_pan else options
        image = open_scene(scene, products, own)
        if image.grid.transform.is_identity:
            raise unplaced(scene.name)
        if not is_on_earth(image.grid):
            raise UnsuitableInput(
                f"{scene.name} has no coordinate system. Give its CRS, such as EPSG:32722."
            )
        scenes.append((scene.name, north_up(image)))
    return scenes
