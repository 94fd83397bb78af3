"""The outcome of a search for textures."""

import base64
import io
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from vereda.engine import Array, Grid, Table, Window
from vereda.engine.sampling import Pixels
from vereda.engine.statistics import percentile_range
from vereda.engine.values import Cell
from vereda.features.cooccurrence import Measure
from vereda.workflows.feature_sets import Feature


class RankedTexture(BaseModel):
    name: str
    band: int = Field(description="Its number in the image.")
    measure: Measure
    window: int
    levels: int
    transformed_divergence: float = Field(description="The mean over pairs of classes, to 2000.")
    thumbnail: str | None = Field(default=None, description="A PNG, as a data URL.")

    @property
    def feature(self) -> Feature:
        params: dict[str, Any] = self.model_dump(include={"band", "window", "levels"})
        return Feature(op="glcm", params=params | {"measures": [self.measure]})


class TextureCombination(BaseModel):
    textures: list[int] = Field(description="Positions in the ranking's textures, from 0.")
    transformed_divergence: float
    score: float = Field(description="The summed deviations over the summed correlations.")


class TextureRanking(Table):
    """The shortlisted textures and their combinations, each with the best first."""

    type: Literal["texture_ranking"] = "texture_ranking"
    candidates: int
    baseline: float | None = Field(description="The mean transformed divergence without texture.")
    textures: list[RankedTexture]
    combinations: list[TextureCombination]

    @property
    def winners(self) -> list[Feature]:
        return [self.textures[position].feature for position in self.combinations[0].textures]

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [["Textures", "Mean transformed divergence", "Combination score"]]
        for found in self.combinations:
            names = " + ".join(self.textures[position].name for position in found.textures)
            rows.append([names, found.transformed_divergence, found.score])
        rows += [[texture.name, texture.transformed_divergence] for texture in self.textures]
        return rows if self.baseline is None else [*rows, ["No texture", self.baseline]]


def stretched(values: Array) -> Array:
    """From 0 to 255 between the 2nd and 98th percentiles."""
    low, high = percentile_range(values)
    return np.asarray(255 * ((values.astype(np.float64) - low) / (high - low)).clip(0, 1))


def varied_place(pixels: Pixels, grid: Grid, side_px: int) -> Window:
    """The square that holds samples of the most classes, moved to lie inside the grid."""
    rows, columns = np.divmod(pixels.places, grid.width)
    squares = rows // side_px * grid.width + columns // side_px
    held, counts = np.unique(np.unique([squares, pixels.codes], axis=1)[0], return_counts=True)
    inside = squares == held[counts.argmax()]
    top, left = (
        max(
            0,
            min(
                (int(along[inside].min() + along[inside].max()) - side_px + 2) // 2, size - side_px
            ),
        )
        for along, size in ((rows, grid.height), (columns, grid.width))
    )
    return Window(top, left, side_px, side_px).overlap(grid.window)


def thumbnail(plane: Array) -> str:
    from PIL import Image

    layers = np.dstack([np.nan_to_num(stretched(plane)), 255 * np.isfinite(plane)])
    png = io.BytesIO()
    Image.fromarray(layers.astype(np.uint8)).save(png, "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
