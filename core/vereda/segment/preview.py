"""Try a segmentation before the whole scene is run: its defaults, and the segments of a view."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.engine import Context, Grid, Image, Segments, Table, Window
from vereda.engine.values import Cell
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.segment.segmentation import Segmenting

MAX_VIEW_PIXELS = 2_500_000
_MARGIN_PX = 32


class SegmentThresholds(Table):
    type: Literal["segment_thresholds"] = "segment_thresholds"
    scale: float
    edge_threshold: float | None

    def rows(self) -> list[list[Cell]]:
        return [["Scale", "Edge threshold"], [self.scale, self.edge_threshold]]


class SegmentDefaults(Segmenting):
    """Report the scale and the edge threshold that `segment` would use on an image."""

    name = "segment_defaults"
    title = "Segmentation defaults"

    def run(self, context: Context, image: Image) -> SegmentThresholds:
        _, criterion, notes = self.prepared(context, image)
        squared = self.method == "multiresolution"
        return SegmentThresholds(
            scale=round(math.sqrt(criterion.limit), 9) if squared else criterion.limit,
            edge_threshold=criterion.edge_threshold if self.method == "edge" else None,
            notes=notes,
        )


class SegmentView(Segmenting):
    """Segment only a view of an image, to try the parameters of `segment`.

    The defaults are those of the whole image. Its segments will differ where they reach the view's
    edge, and here and there inside, where nearly equal merges fall in another order.
    """

    name = "segment_view"
    title = "Segment a view"

    bbox: tuple[float, float, float, float] = Field(
        default=(-360, -90, 360, 90), description="West, south, east and north, in degrees."
    )

    def run(self, context: Context, image: Image) -> Segments:
        window = self._window(image.grid)
        if not window.size:
            raise UnsuitableInput("The image is out of view. Move the map onto it.")
        if window.size > MAX_VIEW_PIXELS:
            raise LimitExceeded(
                f"Zoom in to see the outlines. The view has {window.size / 1e6:,.1f} million "
                f"pixels, and a preview takes {MAX_VIEW_PIXELS / 1e6:g}."
            )
        with_margin = window.padded(_MARGIN_PX).overlap(image.grid.window)
        return self.segments_of(context, image, with_margin)

    def _window(self, grid: Grid) -> Window:
        bounds = grid.lonlat_bounds
        west, south = np.maximum(self.bbox[:2], bounds[:2])
        east, north = np.minimum(self.bbox[2:], bounds[2:])
        if not (west < east and south < north):
            return Window(0, 0, 0, 0)
        lon, lat = np.meshgrid(np.linspace(west, east, 9), np.linspace(south, north, 9))
        return grid.window_around(lon, lat)
