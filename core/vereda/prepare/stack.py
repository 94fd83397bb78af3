from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from vereda.engine import Context, Grid, Image, Operation, Raster
from vereda.engine.align import dated, grid_covering, onto, overlaps, pixel_sides
from vereda.engine.combine import stack
from vereda.engine.warp import Resampling
from vereda.errors import UnsuitableInput, listing
from vereda.formats.crs import parse_crs


def stack_on(images: Sequence[Raster], grid: Grid, resampling: Resampling = "bilinear") -> Raster:
    """The bands of all the images on `grid`, with a note that states it."""
    for number, image in enumerate(images, 1):
        if not overlaps(image.grid, grid) and not overlaps(grid, image.grid):
            raise UnsuitableInput(
                f"Image {number} lies outside the first one. Check its coordinate system, or join "
                "neighbouring images with the mosaic operation."
            )
    stacked = stack(dated([onto(image, grid, resampling) for image in images]))
    moved = [n for n, image in enumerate(images, 1) if image.grid.locate(grid) is None]
    notes = [f"Image {listing(moved)} was resampled ({resampling}) to {grid}."] if moved else []
    repeats, seen, bands = Counter(b.name for b in stacked.bands), Counter[str](), []
    for band in stacked.bands:
        seen[band.name] += 1
        name = f"{band.name[:280]} ({seen[band.name]})" if repeats[band.name] > 1 else band.name
        bands.append(band.model_copy(update={"name": name}))
    return stacked.described(bands=tuple(bands), notes=tuple(notes))


class Stack(Operation):
    """Put the bands of several images on one grid.

    The result covers the first image, and by default has its pixels. Much finer images are
    averaged. Classes, quality bands and aspect always take the nearest pixel.
    """

    name = "stack"
    title = "Stack layers"

    pixels: Literal["first", "finest", "coarsest"] = Field(
        default="first", description="Which image's pixel size to use."
    )
    pixel_size: float | None = Field(
        default=None, gt=0, description="Another size, in the units of the coordinate system."
    )
    crs: str | None = Field(
        default=None,
        max_length=10_000,
        description="Another coordinate system than the first image's, such as EPSG:32722.",
    )
    resampling: Resampling = Field(
        default="bilinear", description="How images on other grids get their new values."
    )

    def run(self, context: Context, images: list[Image]) -> Image:
        grid = images[0].grid
        crs, size = parse_crs(self.crs) if self.crs else grid.crs, self.pixel_size
        if size is None and self.pixels != "first":
            sizes = [pixel_sides(image.grid, crs)[0] for image in images]
            chosen = min(sizes) if self.pixels == "finest" else max(sizes)
            size = None if chosen == sizes[0] else chosen
        if size is not None or crs != grid.crs:
            grid = grid_covering([grid], crs, size)
        return stack_on(images, grid, self.resampling)
