"""Clusters of like pixels, found without training samples."""

from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from vereda.classify.apply import on_valid_pixels
from vereda.classify.cluster_starts import scattered_means
from vereda.classify.matching import without_quality_bands
from vereda.engine import Array, Block, ClassMap, Context, Image, Legend, Operation, Raster, local
from vereda.engine.bands import Frozen
from vereda.engine.kernel import kernel
from vereda.engine.statistics import pixel_sample
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput

SAMPLE_PIXELS = 200_000
_CHUNK = 256  # pixels whose working arrays stay in the processor's first cache
_GROUP = 6  # bands that the kernel multiplies in one pass


def nearest_means(features: Array, centre: Array, spread: Array, means: Array) -> Array:
    """The position of the nearest of the standardised means, for float32 (band, pixel)."""
    weights = np.zeros((len(means), len(features) + -len(features) % _GROUP), np.float32)
    weights[:, : len(features)] = -2 * means
    labels, biases = np.empty(features.shape[1], np.uint16), (means**2).sum(axis=1)
    scaling = np.array([centre, 1 / spread], np.float32)
    _nearest(features, scaling, weights, biases.astype(np.float32), labels)
    return labels


def cluster_map(image: Raster, fitted: Arrays, notes: tuple[str, ...] = ()) -> Raster:
    """Give each pixel the number, from 1, of its nearest cluster."""
    numbered = Legend().including(range(1, len(fitted["means"]) + 1)).classes
    legend = Legend.of(
        entry.model_copy(update={"name": f"Cluster {entry.code}"}) for entry in numbered
    )

    def apply(block: Block) -> Array:
        return on_valid_pixels(block, lambda features: nearest_means(features, **fitted) + 1)

    return local(apply, image, info=replace(image.info.class_map(legend), notes=notes))


def valid_sample(image: Raster, context: Context) -> Array:
    """A lattice of pixels, made finer if the image is mostly masked."""
    for limit in (SAMPLE_PIXELS, 20 * SAMPLE_PIXELS):
        sample = pixel_sample(image, context, limit)
        sample = sample.compress(np.isfinite(sample).all(axis=0), axis=1)
        if sample.shape[1] >= SAMPLE_PIXELS / 10 or image.grid.window.size <= limit:
            break
    return sample[:, :: max(1, -(-sample.shape[1] // SAMPLE_PIXELS))]


class Clustering(Frozen):
    """How clusters are fitted."""

    method: Literal["isodata", "kmeans"] = Field(
        default="isodata", description="k-means runs until no pixel changes its cluster."
    )
    clusters: int = Field(default=50, ge=2, le=1000, description="How many to make, at most.")
    start: Literal["diagonal", "kmeans++"] = Field(
        default="diagonal",
        description="The first means lie evenly from dark to bright, or on scattered pixels.",
    )
    max_iterations: int = Field(default=50, ge=1, le=1000, description="Stop after so many.")
    min_pixels: int = Field(
        default=20, ge=1, le=SAMPLE_PIXELS, description="ISODATA drops a cluster with fewer."
    )
    split_spread: float = Field(
        default=0.3,
        gt=0,
        description="ISODATA may split a cluster whose standard deviation in a band is greater.",
    )
    merge_distance: float = Field(
        default=0.1, ge=0, description="ISODATA merges clusters whose means are closer."
    )
    stable_share: float = Field(
        default=0.98,
        gt=0,
        le=1,
        description="ISODATA stops once this share of the pixels keep their cluster.",
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats the start of kmeans++.")

    def fit(self, sample: Array, context: Context) -> Arrays:
        """The standardisation of finite (band, pixel) values, and the clusters' means after it."""
        centre, spread = sample.mean(axis=1, dtype=float), sample.std(axis=1, dtype=float)
        spread[spread == 0] = 1
        standard = np.ascontiguousarray((sample - centre[:, None]) / spread[:, None], np.float32)
        means = self._settle(standard, self._first_means(standard), context)
        order = np.argsort(means @ spread, kind="stable")
        return {"centre": centre, "spread": spread, "means": means[order]}

    def _first_means(self, standard: Array) -> Array:
        if self.start == "diagonal":
            return np.outer(np.linspace(-1, 1, self.clusters), standard.any(axis=1))
        return scattered_means(standard, min(self.clusters, standard.shape[1]), self.seed)

    def _settle(self, standard: Array, means: Array, context: Context) -> Array:
        bands, isodata = len(standard), self.method == "isodata"
        fewest, stable = (self.min_pixels, self.stable_share) if isodata else (1, 1.0)
        rows, before = np.ascontiguousarray(standard.T), None
        for iteration in range(1, self.max_iterations + 1):
            context.progress(iteration / self.max_iterations)
            labels = nearest_means(standard, np.zeros(bands), np.ones(bands), means)
            moments = np.zeros((len(means), 1 + 2 * bands))
            _add_moments(rows, labels, moments)
            kept = moments[:, 0] >= min(fewest, moments[:, 0].max())
            sizes, averages = moments[kept, 0], moments[kept, 1:] / moments[kept, :1]
            means = averages[:, :bands]
            if isodata and iteration < self.max_iterations:
                spreads = np.sqrt(np.maximum(averages[:, bands:] - means**2, 0))
                means = self._split(means, spreads) if iteration % 2 else self._merge(means, sizes)
            unchanged = kept.all() and len(means) == len(kept)
            if unchanged and before is not None and np.mean(labels == before) >= stable:
                break
            before = labels if unchanged else None
        return means

    def _split(self, means: Array, spreads: Array) -> Array:
        widest = spreads.max(axis=1)
        chosen = np.argsort(-widest, kind="stable")[: self.clusters - len(means)]
        chosen = chosen[widest[chosen] > self.split_spread]
        shifts = np.zeros_like(means)
        shifts[chosen, spreads[chosen].argmax(axis=1)] = widest[chosen]
        return np.concatenate([means - shifts, (means + shifts)[chosen]])

    def _merge(self, means: Array, sizes: Array) -> Array:
        gaps = np.array([np.linalg.norm(means - mean, axis=1) for mean in means])
        np.fill_diagonal(gaps, np.inf)
        means, kept = means.copy(), np.ones(len(means), bool)
        for _ in range(2):
            pair = list(divmod(int(gaps.argmin()), len(gaps)))
            if gaps.min() < self.merge_distance:
                means[pair[0]], kept[pair[1]] = np.average(means[pair], 0, sizes[pair]), False
                gaps[pair] = gaps[:, pair] = np.inf
        return means[kept]


class Cluster(Clustering, Operation):
    """Group like pixels into numbered clusters, without training samples.

    Bands are standardised, so distances are in standard deviations. Clusters are numbered from
    dark to bright; recode them to make a land-cover map. ISODATA, simplified from Ball and Hall
    (1965), is k-means that also drops small clusters, splits wide ones and merges close ones.
    """

    name = "cluster"
    title = "Cluster"

    def run(self, context: Context, image: Image) -> ClassMap:
        image = without_quality_bands(image)

        def fit() -> Arrays:
            sample = valid_sample(image, context.stage(0, 0.5))
            if not sample.size:
                raise UnsuitableInput(
                    "Too few pixels have a value in every band. Leave out the bands that are "
                    "mostly nodata, or clip the image to its valid part."
                )
            return self.fit(sample, context.stage(0.5, 1))

        fitted = context.fit("clusters", fit)
        found = len(fitted["means"])
        note = f"Made {found} of the {self.clusters} clusters: the rest were too small or alike."
        return cluster_map(image, fitted, (note,) * (found < self.clusters))


@kernel
def _add_moments(rows: Array, labels: Array, moments: Array) -> None:
    """Each cluster's count, then its sums, then its sums of squares."""
    bands = np.uint64(rows.shape[1])
    for pixel in range(len(rows)):
        moments[labels[pixel], 0] += 1
        for band in range(bands):
            value = np.float64(rows[pixel, band])
            moments[labels[pixel], np.uint64(1) + band] += value
            moments[labels[pixel], np.uint64(1) + bands + band] += value * value


@kernel
def _nearest(features: Array, scaling: Array, weights: Array, biases: Array, labels: Array) -> None:
    # Every inner loop runs over pixels, so that it compiles to vector instructions.
    last = weights.shape[1] - _GROUP
    x, partial = np.zeros((last + _GROUP, _CHUNK), np.float32), np.zeros(_CHUNK, np.float32)
    lowest, winner = np.empty(_CHUNK, np.float32), np.zeros(_CHUNK, np.int32)
    for start in range(0, len(labels), _CHUNK):
        size = min(_CHUNK, len(labels) - start)
        for band in range(len(features)):
            source, centre, scale = features[band, start:], scaling[0, band], scaling[1, band]
            for p in range(size):
                x[band, p] = (source[p] - centre) * scale
        lowest[:], winner[:] = np.inf, 0
        a, b, c, d, e, f = x[last], x[last + 1], x[last + 2], x[last + 3], x[last + 4], x[last + 5]
        for k in range(len(weights)):
            if last:
                partial[:] = 0
            for band in range(last):
                weight = weights[k, band]
                for p in range(size):
                    partial[p] += weight * x[band, p]
            wa, wb, wc = weights[k, last], weights[k, last + 1], weights[k, last + 2]
            wd, we, wf = weights[k, last + 3], weights[k, last + 4], weights[k, last + 5]
            bias, label = biases[k], np.int32(k)
            for p in range(size):
                cost = (partial[p] + bias) + (wa * a[p] + wb * b[p])
                cost += (wc * c[p] + wd * d[p]) + (we * e[p] + wf * f[p])
                winner[p] = max(winner[p], label if cost < lowest[p] else np.int32(0))
                lowest[p] = min(cost, lowest[p])
        for p in range(size):
            labels[start + p] = winner[p]
