"""A scene's bands on a common scale, its main components, and how rough they are."""

import hashlib
from dataclasses import dataclass

import numpy as np

from vereda.engine import Array, Block, Context, Raster
from vereda.engine.kernel import kernel
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput

GUIDE_COMPONENTS = 6
_CHIP_PX, _SAMPLE_PIXELS = 64, 100_000


@dataclass(frozen=True, eq=False)
class Components:
    """It needs no band roles, and a band's units make no difference."""

    knee: Array
    """Above this a band is taken as a logarithm, which turns shade into an offset. 0 is never."""
    centre: Array
    gain: Array
    axes: Array
    """(component, band)."""
    spread: Array
    """Each component's standard deviation."""
    guide_gain: Array
    """Scales the first components so that typical neighbours lie 1 apart."""

    @classmethod
    def of(cls, image: Raster, context: Context) -> "Components":
        return cls(**context.fit("components", lambda: _fit(_neighbour_pairs(image, context))))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.centre.tobytes() + self.gain.tobytes()).hexdigest()[:6]

    def levelled(self, block: Block) -> Array:
        """The bands with a mean of 0 and a deviation of 1, and 0 in gaps."""
        values = _compressed(block.filled(0, np.float32), self.knee)
        values -= self.centre[:, None, None]
        values *= self.gain[:, None, None]
        return np.asarray(values * block.valid)

    def project(self, levelled: Array) -> Array:
        found = np.zeros((len(self.axes), *levelled.shape[1:]), np.float32)
        _project(levelled, self.axes, found)
        return found

    def guide(self, components: Array) -> Array:
        """What tells an edge from noise."""
        return np.asarray(components[: len(self.guide_gain)] * self.guide_gain[:, None, None])


def _compressed(values: Array, knee: Array) -> Array:
    for band in np.flatnonzero(knee):
        values[band] = np.arcsinh(values[band] / knee[band])
    return values


def _neighbour_pairs(image: Raster, context: Context) -> Array:
    """(band, 2, pair): valid pixels and their right-hand neighbours, from chips all over."""
    chips = list(image.grid.window.split(_CHIP_PX, _CHIP_PX))
    parts, count = [], 0
    for number in np.random.default_rng(0).permutation(len(chips)):
        block = image.read(chips[number])
        rows, columns = np.nonzero(block.valid)
        right = np.minimum(columns + 1, block.window.width - 1)
        right = np.where(block.valid[rows, right], right, columns)
        parts.append(block.values[:, rows, np.stack([columns, right])].astype(np.float32))
        count += len(rows)
        context.progress(min(1, count / _SAMPLE_PIXELS))
        if count >= _SAMPLE_PIXELS:
            break
    if not count:
        raise UnsuitableInput("No pixel has a value in every band. Leave out the empty bands.")
    return np.concatenate(parts, axis=-1)


def _fit(pairs: Array) -> Arrays:
    low, high = np.percentile(pairs[:, 0], [1, 99], axis=1)
    # Corrected reflectance dips a little below zero. Decibels and indices stay as they are.
    knee = np.where((high > 0) & (low >= -0.1 * high), high / 20, 0).astype(np.float32)
    values = _compressed(pairs, knee).astype(np.float64)
    centre, deviation = values[:, 0].mean(axis=1), values[:, 0].std(axis=1)
    varies = np.ptp(values[:, 0], axis=1) > 0
    gain = np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)
    own, beside = ((values[:, side] - centre[:, None]) * gain[:, None] for side in (0, 1))

    variances, vectors = np.linalg.eigh(own @ own.T / own.shape[1])
    kept = min(max(GUIDE_COMPONENTS, len(own) // 4), 16)
    axes, spread = vectors.T[::-1][:kept], np.sqrt(variances[::-1][:kept].clip(1e-6))
    axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    # Half-way to equal variances: faint components count, and their noise does not take over.
    guide_gain = spread[:GUIDE_COMPONENTS] ** -0.5
    steps = np.linalg.norm(guide_gain[:, None] * axes[:GUIDE_COMPONENTS] @ (own - beside), axis=0)
    guide_gain /= np.median(steps[steps > 0]) if steps.any() else 1
    fitted = {"knee": knee, "centre": centre, "gain": gain, "axes": axes, "spread": spread}
    fitted["guide_gain"] = guide_gain
    return {name: np.ascontiguousarray(part, np.float32) for name, part in fitted.items()}


@kernel
def _project(bands: Array, axes: Array, found: Array) -> None:
    # Not a matrix product, whose rounding would depend on the block's size.
    for row in range(bands.shape[1]):
        for component in range(len(axes)):
            total = found[component, row]
            for band in range(len(bands)):
                line, weight = bands[band, row], axes[component, band]
                for column in range(len(total)):
                    total[column] += weight * line[column]
