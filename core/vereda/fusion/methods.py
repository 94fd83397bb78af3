"""The five fusion methods, in the one form that they share.

Each takes the difference between the matched sharp band and an intensity, keeps what a low-pass
filter removes from it, and adds that detail to the resampled bands. So a method is a filter and two
affine maps, which are fitted once for the scene.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from vereda.engine import Array, Block, Context, Raster, Window, local
from vereda.engine.bands import find_band
from vereda.engine.kernel import kernel
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput
from vereda.fusion.filters import LowPass, Wavelet, box, raised_cosine, wavelet_approximation
from vereda.fusion.moments import Moments, measure
from vereda.fusion.pair import Pair

Method = Literal["wavelet", "pca", "ihs", "hpf", "ehlers"]
# Gangkofner et al. (2008): below each ratio, the window and the weight of the detail.
_HPF = ((2.5, 5, 0.25), (3.5, 7, 0.5), (5.5, 9, 0.5), (7.5, 11, 0.65), (9.5, 13, 1.0))


def fuse(
    pair: Pair,
    method: Method,
    context: Context,
    wavelet: Wavelet = "db2",
    intensity_bands: Sequence[int | str] = (),
) -> Raster:
    """The pair's coarse bands on the sharp grid, with the sharp band's detail."""
    fusion = _Fusion(pair, method, wavelet, intensity_bands)
    maps = context.fit("fusion", lambda: fusion.fit(context))

    def apply(bands: Block, sharp: Block) -> Array:
        planes, details = fusion.split(bands, sharp, maps["difference"])
        return _affine(maps["injection"], planes, details, fusion.halo)

    # The vendor's calibration constants still hold, since every method keeps each band's level.
    info = fusion.resampled.info.image(pair.coarse.bands)
    fused = local(apply, fusion.resampled, pair.sharp, info=info, halo=fusion.halo)
    return fused.described(notes=pair.notes)


class _Fusion:
    def __init__(
        self, pair: Pair, method: Method, wavelet: Wavelet, intensity_bands: Sequence[int | str]
    ) -> None:
        self.pair, self.method, self.resampled = pair, method, pair.resampled
        self.count = len(pair.coarse.bands)
        chosen = {find_band(pair.coarse.bands, band) for band in intensity_bands}
        self.intensity = sorted(chosen or range(self.count))
        hpf = (row[1:] for row in _HPF if pair.ratio < row[0])
        window_px, self.hpf_weight = next(hpf, (15, 1.35))
        self.low_pass: LowPass | None = None
        if method == "wavelet":
            self.low_pass = wavelet_approximation(wavelet, pair.ratio)
        elif method == "hpf":
            self.low_pass = box(window_px)
        elif method == "ehlers":
            self.low_pass = raised_cosine(pair.ratio)
        self.halo = self.low_pass.reach_px + self.low_pass.period_px - 1 if self.low_pass else 0

    def split(self, bands: Block, sharp: Block, difference: Array) -> tuple[Array, Array]:
        """The resampled bands and the details, with NaN in gaps. The halo holds no true detail."""
        ready = bands.values.dtype == np.float32 and bands.band_valid.all()
        planes = np.ascontiguousarray(bands.values) if ready else bands.floats()
        details = _affine(difference, planes, sharp.floats())
        if self.low_pass:
            row, column, height, width = bands.window.overlap(self.resampled.grid.window)
            down, across = -row % self.low_pass.period_px, -column % self.low_pass.period_px
            aligned = Window(row + down, column + across, height - down, width - across)
            for detail in details[(..., *aligned.within(bands.window).slices)]:
                detail -= self.low_pass.apply(detail)
        return planes, details

    def fit(self, context: Context) -> Arrays:
        """Both maps have a row for each output, a column for each input, and then the offset."""
        sources, grid = (self.resampled, self.pair.sharp), self.resampled.grid

        def inputs(window: Window) -> Array:
            return np.concatenate([source.read(window).floats() for source in sources])

        fine, coarse = measure(inputs, grid, [1, round(self.pair.ratio)], context.stage(0, 0.5))
        if coarse.covariance[-1, -1] <= (1e-7 * coarse.means[-1]) ** 2:
            raise UnsuitableInput("The sharp band is the same everywhere. Choose another band.")
        intensities, gains = self._intensities(fine)
        if self.method == "hpf":
            difference = np.eye(1, self.count + 2, self.count)
        else:
            difference = _matched_difference(intensities, coarse)
        weights, offsets = np.hstack([np.eye(self.count), gains]), np.zeros(self.count)

        def with_details(window: Window) -> Array:
            padded = window.padded(self.halo)
            parts = self.split(sources[0].read(padded), sources[1].read(padded), difference)
            return np.concatenate([part[(..., *window.within(padded).slices)] for part in parts])

        if self.method in ("hpf", "ehlers"):
            (found,) = measure(with_details, grid, [1], context.stage(0.5, 1))
            if self.method == "hpf":
                weights, offsets = _hpf_injection(found, self.hpf_weight)
            else:
                weights, offsets = _ehlers_injection(found, intensities, gains)
        return {"difference": difference, "injection": np.column_stack([weights, offsets])}

    def _intensities(self, fine: Moments) -> tuple[Array, Array]:
        """(intensity, band): how each is made, and (band, intensity): where its detail goes."""
        count = self.count
        if self.method in ("wavelet", "pca"):
            axis = np.linalg.eigh(fine.covariance[:-1, :-1])[1][:, -1]
            if axis @ fine.covariance[:-1, -1] < 0:  # or the detail would go in inverted
                axis = -axis
            return axis[None], axis[:, None]
        groups, owners = [self.intensity], np.zeros(count, int)
        if self.method == "ehlers":  # in threes; the last three overlap those before, if need be
            ends = [min(start + 3, count) for start in range(0, count, 3)]
            groups, owners = [[*range(max(0, end - 3), end)] for end in ends], np.arange(count) // 3
        means = [np.eye(count)[group].mean(axis=0) for group in groups]
        return np.array(means), np.eye(len(groups))[owners]


def _matched_difference(intensities: Array, coarse: Moments) -> Array:
    """The sharp band, given each intensity's mean and spread at the coarse scale, less that."""
    padded = np.pad(intensities, [(0, 0), (0, 1)])
    gains = coarse.spread(padded) / np.sqrt(coarse.covariance[-1, -1])
    weights = np.column_stack([-intensities, gains])
    return np.column_stack([weights, -weights @ coarse.means])


def _hpf_injection(found: Moments, weight: float) -> tuple[Array, Array]:
    count = len(found.means) - 1
    bands = np.eye(count, count + 1)
    spreads = found.spread(np.eye(count + 1))
    sharpened = np.column_stack([np.eye(count), weight * _ratio(spreads[:-1], spreads[-1])])
    return _rescaled(sharpened, bands, found)


def _ehlers_injection(found: Moments, intensities: Array, gains: Array) -> tuple[Array, Array]:
    count, groups = gains.shape
    old = np.pad(intensities, [(0, 0), (0, groups)])
    new, offsets = _rescaled(np.hstack([intensities, np.eye(groups)]), old, found)
    return np.eye(count, count + groups) + gains @ (new - old), gains @ offsets


def _rescaled(weights: Array, like: Array, found: Moments) -> tuple[Array, Array]:
    """Weights and offsets that give each weighted sum the mean and spread of another."""
    scaled = weights * _ratio(found.spread(like), found.spread(weights))[:, None]
    return scaled, (like - scaled) @ found.means


def _ratio(spreads: Array, others: Array) -> Array:
    """1 where the second plane is flat, as then no factor changes anything."""
    return np.asarray(np.divide(spreads, others, out=np.ones_like(spreads), where=others > 0))


def _affine(matrix: Array, planes: Array, more: Array, margin: int = 0) -> Array:
    """Weighted sums of two stacks of planes, plus an offset, without their margin."""
    height, width = (length - 2 * margin for length in planes.shape[1:])
    sums = np.empty((len(matrix), height, width), np.float32)
    _weighted_sums(matrix.astype(np.float32), planes, more, margin, sums)
    return sums


@kernel
def _weighted_sums(matrix: Array, planes: Array, more: Array, margin: int, sums: Array) -> None:
    for row in range(sums.shape[1]):
        for output in range(len(sums)):
            line = sums[output, row]
            line[:] = matrix[output, -1]
            for term in range(len(planes) + len(more)):
                weight = matrix[output, term]
                if weight == 0:
                    continue
                plane = planes[term] if term < len(planes) else more[term - len(planes)]
                source = plane[row + margin, margin:]
                for column in range(len(line)):
                    line[column] += weight * source[column]
