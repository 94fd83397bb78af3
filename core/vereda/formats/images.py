"""Open the image files that a user brings as one image."""

import atexit
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from vereda.engine.align import dated, grid_covering, onto, pixel_sides
from vereda.engine.combine import stack
from vereda.engine.grid import Grid
from vereda.engine.raster import Raster
from vereda.errors import UnreadableFile, UnsuitableInput, listing
from vereda.formats.archives import is_archive, unpack
from vereda.formats.crs import parse_crs
from vereda.formats.georeference import georeferenced
from vereda.formats.guard import check_size
from vereda.formats.hints import offset_doubts, with_border, with_hints
from vereda.formats.masks import masking_notes, usable, without_values
from vereda.formats.options import ImportOptions
from vereda.formats.raster_file import RasterFile
from vereda.formats.recognition import Products, files_under, is_metadata
from vereda.formats.scenes import SIDECARS, SceneFiles, find_scenes, product_scenes, same_ground
from vereda.formats.sensors import with_preset
from vereda.formats.tags import Description


def open_image(paths: Sequence[Path], options: ImportOptions | None = None) -> Raster:
    """The files' bands, in the order given, in physical values and with cloud masked.

    An MTL or MTD file, a folder or an archive stands for the scene that it holds.
    """
    return usable(open_stored(paths, options))


def open_stored(paths: Sequence[Path], options: ImportOptions | None = None) -> Raster:
    """The same as stored numbers, before masks, scale and offset."""
    products = Products()
    scenes = [_scene_of(Path(path), products) for path in paths]
    # A product's own files may be named beside it, as by a wildcard.
    files = [file for scene in scenes for file in scene.paths]
    whole = [file for scene in scenes if len(scene.paths) > 1 for file in scene.paths]
    if whole and len(set(files)) < len(files):
        files = list(dict.fromkeys([*whole, *files]))
    notes = [note for scene in scenes for note in scene.notes]
    owners = {file: owner[1].band.role for file in files if (owner := products.owner(file))}
    if len(set(owners.values())) > 1 and "pan" in owners.values():
        files = [file for file in files if owners.get(file) != "pan"]
        notes.append("The panchromatic band was left out. Give its file as an image of its own.")
    if not files:
        raise UnreadableFile(f"There is no image among {listing(Path(p).name for p in paths)}.")
    scene = SceneFiles(files[0].name, tuple(files), tuple(notes))
    image = open_scene(scene, products, options or ImportOptions())
    return image.described(notes=(*image.notes, *masking_notes(image.bands)))


def open_scene(scene: SceneFiles, products: Products, options: ImportOptions) -> Raster:
    """One scene's stored numbers, on one grid, with all that is known of them."""
    check_size(scene.name, 0, len(scene.paths), 0)
    parts, declared = zip(
        *(_open_one(path, products, options) for path in scene.paths), strict=True
    )
    grid, notes = _common_grid(scene.paths, parts, options.pixel_size)
    image = stack(dated([_aligned(part, grid) for part in parts]))
    check_size(scene.name, grid.window.size, len(image.bands), image.info.dtype.itemsize)
    image = image.described(notes=(*scene.notes, *image.notes, *notes))
    unsure = [not known for part, known in zip(parts, declared, strict=True) for _ in part.bands]
    if not options.keep_border:
        image = with_border(image, [number for number, flag in enumerate(unsure, 1) if flag])
    info = with_preset(image.info, options.sensor) if options.sensor else image.info
    kept = {"masks": False} if options.keep_clouds else {}
    bands = tuple(band.model_copy(update=kept) for band in info.bands)
    image = image.described(bands=bands, acquisition=info.acquisition)
    return image.described(notes=(*image.notes, *offset_doubts(image)))


def _scene_of(path: Path, products: Products) -> SceneFiles:
    if is_metadata(path):
        return product_scenes(products.described_by(path))[0]
    if path.suffix.lower() == ".hdr":  # ENVI users name an image by its header
        data = [p for p in path.parent.iterdir() if path.stem in (p.name, p.stem) and p.is_file()]
        return SceneFiles(path.stem, find_scenes(data or [path], products)[0].paths)
    if not (path.is_dir() or is_archive(path)):
        is_sidecar = path.suffix.lower() in SIDECARS and path.is_file()
        return SceneFiles(path.stem, () if is_sidecar else (path,))
    # The pixels are read later, so the unpacked files must outlive this call.
    folder = Path(mkdtemp(prefix="vereda-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    found = find_scenes(unpack(files_under(path) if path.is_dir() else [path], folder), products)
    scenes = [scene for scene in found if not scene.is_pan] or found
    if len(scenes) > 1:
        raise UnsuitableInput(
            f"{path.name} holds {len(scenes)} images: {listing(scene.name for scene in scenes)}. "
            "Name the files of one of them."
        )
    return scenes[0]


def _open_one(path: Path, products: Products, options: ImportOptions) -> tuple[Raster, bool]:
    """The file, and whether its maker is known to declare its gaps."""
    file = RasterFile(path)
    with file.dataset() as dataset:
        is_own = Description.found_in(dataset) is not None
        colours = [colour.name for colour in dataset.colorinterp]
    image = georeferenced(file, parse_crs(options.crs) if options.crs else None)
    if options.nodata is not None:
        image = without_values(image, [options.nodata])
    if is_own:
        return image, True
    if owner := products.owner(path):
        return owner[0].describe(owner[1], image), True
    return with_hints(image, path.stem, colours), False


def _common_grid(
    paths: Sequence[Path], parts: Sequence[Raster], pixel_size: float | None
) -> tuple[Grid, list[str]]:
    for path, part in zip(paths, parts, strict=True):
        first = parts[0].grid
        alike = pixel_sides(part.grid, part.grid.crs) == pixel_sides(first, first.crs)
        if not part.grid.matches(first) and (alike or not same_ground(part.grid, first)):
            raise UnsuitableInput(
                f"{path.name} ({part.grid}) is not on the grid of {paths[0].name} ({first}). "
                "Bring them onto one grid with the stack operation."
            )
    grid = max((part.grid for part in parts), key=lambda grid: grid.window.size)
    if pixel_size is not None:
        grid = grid_covering([grid], grid.crs, pixel_size)
    moved = [band.name for part in parts if not part.grid.matches(grid) for band in part.bands]
    note = (
        f"The grid is {grid}. {listing(moved, 13)} had other pixels: coarser ones were repeated, "
        "and finer ones averaged."
    )
    return grid, [note] if moved else []


def _aligned(part: Raster, grid: Grid) -> Raster:
    is_finer = part.grid.window.size > grid.window.size
    return onto(part, grid, "bilinear" if is_finer else "nearest")
