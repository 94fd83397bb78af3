"""Classify by class scores averaged over the neighbours that look like each pixel."""

import math

import numpy as np
from pydantic import Field

from vereda.classify.maps import mapped_by
from vereda.classify.scores import probabilities
from vereda.engine import (
    Array,
    Block,
    ClassMap,
    Context,
    Image,
    Model,
    Operation,
    Raster,
    Window,
    local,
)
from vereda.engine.warp import warp
from vereda.features.components import Components
from vereda.features.neighbours import guided_mean
from vereda.features.parameters import chosen_bands

_PIECE_PX = 288


def gaussian_taps(sigma: float) -> tuple[Array, Array]:
    """The (row, column) offsets within two sigmas, and their weights."""
    radius = math.ceil(2 * sigma)
    offsets = np.indices((2 * radius + 1,) * 2).reshape(2, -1).T - radius
    squared = (offsets * offsets).sum(axis=1)
    near = squared <= radius * (radius + 1)
    return offsets[near], np.exp(-squared[near] / (2 * sigma * sigma))


def guide_of(image: Raster, fitted: Components) -> Raster:
    def apply(block: Block) -> Array:
        return fitted.guide(fitted.project(fitted.levelled(block)))

    names = [f"guide {number + 1}" for number in range(len(fitted.guide_gain))]
    return local(apply, image, info=image.info.image(names))


class _InPieces(Raster):
    """A few scores may come from hundreds of features, which must not fill a whole block."""

    def __init__(self, source: Raster) -> None:
        self._source, self.info, self.striped = source, source.info, source.striped

    def _read(self, window: Window) -> Block:
        values = np.empty((len(self.bands), window.height, window.width), np.float32)
        sides = (math.ceil(n / math.ceil(n / _PIECE_PX)) for n in values.shape[1:])
        for piece in window.split(*sides):
            values[(slice(None), *piece.within(window).slices)] = self._source.read(piece).floats()
        return Block.of(values, window)


class SmoothWithinEdges(Operation):
    """Make a map from class probabilities averaged over the neighbours that look alike.

    It clears speckle inside fields and leaves their boundaries where the image shows them. The
    guide is the image whose edges count; by default it is the classified one. This is the joint
    bilateral filter that Schindler (2012) tried on class probabilities.
    """

    name = "smooth_within_edges"
    title = "Smooth within edges"

    sigma: float = Field(
        default=3.5, ge=0.5, le=12, description="The Gaussian's standard deviation, in pixels."
    )
    edge_strength: float = Field(
        default=0.3, ge=0, le=100, description="Higher stops at fainter edges. 0 stops at none."
    )
    detail: float = Field(
        default=0.5,
        ge=0,
        lt=1,
        description="The share of a second, light smoothing, which keeps small patches.",
    )

    @property
    def passes(self) -> list[tuple[float, float, float]]:
        """The share, sigma and edge strength of each smoothing."""
        main = (1 - self.detail, self.sigma, self.edge_strength)
        return [main, (self.detail, min(self.sigma, 1.5), 1)] if self.detail else [main]

    def run(self, context: Context, image: Image, model: Model, guide: Image | None) -> ClassMap:
        legend, guide = model.info.legend.of_map(), chosen_bands(guide or image, ())
        info = mapped_by(image, model)
        codes = np.array(legend.codes, info.dtype)
        passes = [(share, gaussian_taps(sigma), edge) for share, sigma, edge in self.passes]

        def apply(scores: Block, edges: Block) -> Array:
            valid, looks = scores.valid & edges.valid, edges.filled(0)
            known = scores.filled(0)
            means = (
                share * guided_mean(known, valid, *taps, looks, edge)
                for share, taps, edge in passes
            )
            return np.asarray(codes.take(np.argmax(sum(means), axis=0)))

        edges = warp(guide_of(guide, Components.of(guide, context)), image.grid, "bilinear")
        scores = _InPieces(probabilities(image, model))
        return local(apply, scores, edges, info=info, halo=math.ceil(2 * self.sigma))
