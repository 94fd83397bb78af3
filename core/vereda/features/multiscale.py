"""Describe each pixel and its surroundings at several scales, whatever the bands are."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np
from pydantic import Field

from vereda.engine import Array, Block, Context, Image, Operation, Raster, Window, local
from vereda.features.components import Components
from vereda.features.neighbours import guided_mean
from vereda.features.parameters import chosen_bands

_MOST_BANDS, _MOST_SMOOTHED, _MOST_RATIOS, _TEXTURED = 64, 10, 28, 3
_RING = np.indices((3, 3)).reshape(2, -1).T - 1
# The levels, from 1, at which the costlier features are kept.
_WITHIN_EDGES, _ROUGHNESS, _EXTREMES = (1, 2, 4), (2, 4), (1, 2)
Item = TypeVar("Item")
Named = tuple[list[str], Array]


def multiscale_layers(
    block: Block, fitted: Components, names: Sequence[str], levels: int
) -> Iterator[Named]:
    """Features with their names, finest first: fewer levels give the first of the same bands."""
    raw, bands = block.filled(0, np.float32), fitted.levelled(block)
    components = fitted.project(bands)
    titles = [f"PC{number + 1}" for number in range(len(components))]
    yield titles, components
    kept = _spaced(range(len(bands)), _MOST_BANDS)
    yield [names[band] for band in kept], bands[kept]
    by_distance = sorted(combinations(kept, 2), key=lambda pair: pair[1] - pair[0])
    for a, b in _spaced(by_distance, _MOST_RATIOS):
        ratio = (raw[a] - raw[b]) / (np.abs(raw[a]) + np.abs(raw[b]) + np.float32(1e-30))
        yield [f"{names[a]} against {names[b]}"], ratio[None]
    if levels:
        smoothed = _spaced(range(len(bands)), _MOST_SMOOTHED)
        others = [names[band] for band in smoothed], bands[smoothed]
        yield from _surroundings((titles, components), others, block.valid, fitted, levels)


def _surroundings(
    components: Named, bands: Named, valid: Array, fitted: Components, levels: int
) -> Iterator[Named]:
    """Each level averages the last one's 3 x 3 neighbours, taken twice as far apart."""
    (titles, planes), count = components, len(components[0])
    textured, leading = titles[:_TEXTURED], planes[:_TEXTURED]
    floor = fitted.spread[:_TEXTURED, None, None] / 30  # keeps the logarithms of flat ground sane
    moments = np.concatenate([planes, leading * leading])
    extremes = np.where(valid, np.concatenate([-leading, leading]), -np.inf)
    within = np.concatenate([planes, bands[1]])
    for level in range(1, levels + 1):
        ring, size = _RING * 2 ** (level - 1), f"{2 ** (level + 1) - 1} px"
        moments = guided_mean(moments, valid, ring, np.ones(9), moments, 0)
        means = moments[: len(leading)]
        variances = np.maximum(moments[count:] - means * means, 0)
        yield [f"{name} mean {size}" for name in titles], moments[:count]
        yield [f"{name} deviation {size}" for name in textured], np.log(variances + floor**2) / 2
        if level == 1:
            within = np.concatenate([within, np.abs(leading - means)])
        if level <= max(_WITHIN_EDGES):
            # Noise falls with each level, so fainter edges can be told from it.
            strength = 1.5 ** (level - 1) / 4
            within = guided_mean(within, valid, ring, np.ones(9), fitted.guide(within), strength)
        if level in _WITHIN_EDGES:
            named = [f"{name} patch mean {size}" for name in (*titles, *bands[0])]
            yield named, within[: len(named)]
        if level in _ROUGHNESS:
            roughness = np.log(within[-len(leading) :] + floor / 3)
            yield [f"{name} patch roughness {size}" for name in textured], roughness
        if level in _EXTREMES:
            extremes = _dilated(extremes, 2 ** (level - 1))
            extremes[:, ~valid] = -np.inf
            yield [f"{name} lowest {size}" for name in textured], -extremes[: len(leading)]
            yield [f"{name} highest {size}" for name in textured], extremes[len(leading) :]


def _dilated(planes: Array, step: int) -> Array:
    for axis in (1, 2):
        source, planes = planes.swapaxes(0, axis), planes.copy()
        target = planes.swapaxes(0, axis)
        np.maximum(target[step:], source[:-step], out=target[step:])
        np.maximum(target[:-step], source[step:], out=target[:-step])
    return planes


def _spaced(items: Sequence[Item], most: int) -> list[Item]:
    picks = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(pick)] for pick in picks]


def multiscale(image: Raster, fitted: Components, levels: int) -> Raster:
    names, halo = [band.name[:120] for band in image.bands], 2**levels if levels else 0

    def apply(block: Block) -> Array:
        rows, columns = block.valid.shape
        layers = multiscale_layers(block, fitted, names, levels)
        return np.concatenate([p[:, halo : rows - halo, halo : columns - halo] for _, p in layers])

    blank = Block.of(np.zeros((len(names), 1, 1), np.float32), Window(0, 0, 1, 1))
    made = [name for part, _ in multiscale_layers(blank, fitted, names, levels) for name in part]
    info = image.info.image(made, f"the scaling of scene {fitted.fingerprint}")
    return local(apply, image, info=info, halo=halo)


class Multiscale(Operation):
    """Describe each pixel and its surroundings at several scales.

    The pixel gives its principal components, its bands and their normalised differences. Each
    level adds means and deviations in a window twice as wide, and some add extremes, or means and
    roughness that stop at edges (after Dammertz et al. 2010). It needs no band roles. The scaling
    is fitted to the scene, so a model trained on these features serves that scene only.
    """

    name = "multiscale"
    title = "Multi-scale features"

    levels: int = Field(
        default=4, ge=0, le=6, description="0 is the pixel alone; 4 reaches 31 pixels, and 5, 63."
    )

    @property
    def window(self) -> int:
        return int(2 ** (self.levels + 1) - 1)

    def run(self, context: Context, image: Image) -> Image:
        image = chosen_bands(image, ())
        return multiscale(image, Components.of(image, context), self.levels)
