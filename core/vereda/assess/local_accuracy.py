"""A layer of how accurate a map is from place to place."""

import math
from dataclasses import replace

import numpy as np
from pydantic import Field

from vereda.assess.checked import CheckedPoints
from vereda.assess.observations import Observations, OnCheckedPoints
from vereda.assess.spatial_statistics import FEWEST_EFFECTIVE, local_means, usual_bandwidth
from vereda.engine import ArrayRaster, ClassMap, Context, Image, Raster, Samples, Shapes, local
from vereda.engine.ground import Ground
from vereda.engine.reference import ReferenceSample
from vereda.engine.values import Arrays
from vereda.engine.warp import warp

_NODES_PER_BANDWIDTH = 16
_MOST_NODES = 1024  # along a side


def accuracy_surface(points: CheckedPoints, bandwidth_m: float | None = None) -> Arrays:
    """Local accuracy on a coarser grid, between whose nodes it is smooth enough to interpolate."""
    seen, grid, ground = Observations.of(points), points.grid, Ground(points.grid)
    bandwidth = bandwidth_m or max(usual_bandwidth(seen.places_m), ground.pixel_width_m)
    factor = max(
        int(bandwidth / ground.pixel_width_m / _NODES_PER_BANDWIDTH),
        math.ceil(max(grid.height, grid.width) / _MOST_NODES),
    )
    coarse = grid.coarser(factor)
    xs = (np.arange(coarse.width) + 0.5) * grid.width / coarse.width * ground.pixel_width_m
    ys = (np.arange(coarse.height) + 0.5) * grid.height / coarse.height * ground.pixel_height_m
    means = local_means(seen.places_m, seen.correct, seen.weights, bandwidth, xs, ys)
    return {"means": means.astype(np.float32), "setting": np.array([factor, bandwidth])}


def surface_layer(class_map: Raster, surface: Arrays) -> Raster:
    (factor, bandwidth), grid = surface["setting"], class_map.grid
    note = (
        f"Local accuracy has a bandwidth of {bandwidth:,.0f} m. It is blank where fewer than "
        f"{FEWEST_EFFECTIVE} samples count"
    )
    if np.isnan(surface["means"]).all():
        note += ", which is everywhere. Label more points, or widen the bandwidth"
    smooth = warp(_Nodes.on(grid.coarser(int(factor)), surface["means"]), grid, "bilinear")
    info = replace(class_map.info.image(["Local accuracy"]), notes=(f"{note}.",))
    return local(lambda means, _: means.values, smooth, class_map.select([1]), info=info)


class LocalAccuracy(OnCheckedPoints):
    """Map the share of nearby samples that the map gets right, from 0 to 1.

    Give either a reference sample or test samples. Each is weighted by a Gaussian of its distance
    and by the ground that it stands for. Where the effective sample size is below 20, the layer is
    blank. After Foody (2005).
    """

    name = "local_accuracy"
    title = "Local accuracy"

    bandwidth_m: float | None = Field(
        default=None,
        ge=0.01,
        le=1e8,
        description="The Gaussian's standard deviation. Default: the radius that typically holds "
        "20 samples.",
    )

    def run(
        self,
        context: Context,
        map: ClassMap,
        reference: ReferenceSample | None = None,
        samples: Samples | None = None,
        training: list[Shapes] | None = None,
    ) -> Image:
        def surface() -> Arrays:
            points = self.points(context, map, reference, samples, training)
            return accuracy_surface(points, self.bandwidth_m)

        return surface_layer(map, context.fit("surface", surface))


class _Nodes(ArrayRaster):
    def coarser(self, factor: int) -> Raster:
        return self
