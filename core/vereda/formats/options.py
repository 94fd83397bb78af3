from pydantic import Field

from vereda.engine.bands import Frozen


class ImportOptions(Frozen):
    """What a user can say about image files that the files themselves do not."""

    crs: str | None = Field(
        default=None,
        max_length=10_000,
        description="For files that name no coordinate system: a code such as EPSG:32722, or WKT.",
    )
    sensor: str | None = Field(
        default=None, max_length=40, description="A preset that gives the bands their roles."
    )
    pixel_size: float | None = Field(
        default=None,
        gt=0,
        description="In the units of the coordinate system. By default, that of the finest band.",
    )
    nodata: float | None = Field(
        default=None, description="A stored value that marks gaps, if the files do not declare it."
    )
    keep_clouds: bool = Field(
        default=False, description="Leave unmasked what the product's quality band marks."
    )
    keep_border: bool = Field(default=False, description="Leave a black border unmasked.")
