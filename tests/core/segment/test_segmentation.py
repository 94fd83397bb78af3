import numpy as np
import pytest
from scipy import ndimage
from skimage import measure, segmentation

from tests.support.rasters import image_of
from vereda.engine import Context
from vereda.errors import LimitExceeded, UnsuitableInput
from vereda.segment import _scene
from vereda.segment.criteria import long_edges, variance
from vereda.segment.segmentation import Segment

every_method = pytest.mark.parametrize("method", ["multiresolution", "edge", "watershed"])


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(_scene, "TILE_PX", 32)


def segments_of(values, threads=1, **params):
    return Segment(**params).run(Context(threads=threads), image_of(values)).read().filled(0)[0]


def terrain(side, bands=3):
    random = np.random.default_rng(0)
    hills = ndimage.gaussian_filter(random.normal(size=(bands, side, side)), (0, 2, 2))
    return np.float32(120 + 150 * hills + random.normal(0, 2, hills.shape))


def same_partition(one, other):
    pairs = np.unique(np.stack([one.ravel(), other.ravel()]), axis=1)
    return pairs.shape[1] == len(np.unique(one)) == len(np.unique(other))


def outline(labels):
    return labels[1:] != labels[:-1], (labels[:, 1:] != labels[:, :-1]).T


def merge_cost(values, one, other, shape, compactness):
    """Baatz and Schäpe (2000), from the pixels of two masks."""

    def heterogeneity(mask):
        size, length = mask.sum(), sum(side.sum() for side in outline(np.pad(mask, 1)))
        box = 2 * (mask.any(axis=0).sum() + mask.any(axis=1).sum())
        form = compactness * length * np.sqrt(size) + (1 - compactness) * size * length / box
        return (1 - shape) * size * values[:, mask].std(axis=1, dtype=float).sum() + shape * form

    return heterogeneity(one | other) - heterogeneity(one) - heterogeneity(other)


def test_two_objects_merge_just_above_the_worked_cost():
    # From the paper's formula. Perimeters of 8 and 6 make one of 10, as smooth as its parts.
    values, colour = np.array([[10, 12, 14], [20, 22, np.nan]]), 16.25269432
    cost = 0.6 * colour + 0.4 * 0.4 * (10 * 5**0.5 - 8 * 3**0.5 - 6 * 2**0.5)
    params = {"shape": 0.4, "compactness": 0.4, "min_pixels": 1}
    below = segments_of(values, scale=np.sqrt(cost - 1e-6), **params)
    assert below.tolist() == [[1, 1, 1], [2, 2, 0]]
    assert segments_of(values, scale=np.sqrt(cost + 1e-6), **params).max() == 1


def test_no_allowed_merge_remains(small_tiles):
    values, weights = terrain(70), np.array([1, 0.5, 2])
    labels = segments_of(values, scale=20, shape=0.3, weights=tuple(weights), min_pixels=1)
    pairs = {*zip(labels[1:].flat, labels[:-1].flat, strict=True)}
    pairs |= {*zip(labels[:, 1:].flat, labels[:, :-1].flat, strict=True)}
    weighted = values * weights[:, None, None]
    costs = [merge_cost(weighted, labels == a, labels == b, 0.3, 0.5) for a, b in pairs if a != b]
    assert 400 <= min(costs) < 420


@every_method
def test_segments_are_connected_large_enough_and_cover_the_valid_pixels(method, small_tiles):
    values = terrain(97)
    values[1, 28:36, 28:36] = values[:, 64:, 64:] = np.nan
    values[:, 31:33, 31:33] = 100  # an island, over four tiles
    labels = segments_of(values, method=method, min_pixels=12)
    assert np.array_equal(labels > 0, np.isfinite(values).all(axis=0))
    assert same_partition(labels, measure.label(labels, connectivity=1))
    sizes = np.sort(np.bincount(labels.ravel())[1:])
    assert sizes[0] == 4
    assert sizes[1] >= 12
    assert np.array_equal(labels, segments_of(values, threads=3, method=method, min_pixels=12))


@every_method
def test_tiles_leave_no_seams(method, monkeypatch):
    values = terrain(256)
    whole = np.array(outline(segments_of(values, method=method)))
    monkeypatch.setattr(_scene, "TILE_PX", 64)
    tiled = np.array(outline(segments_of(values, method=method)))
    assert tiled[:, 63::64].mean() == pytest.approx(whole[:, 63::64].mean(), abs=0.02)
    assert (tiled & whole).sum() > 0.85 * max(whole.sum(), tiled.sum())


@every_method
def test_defaults_suit_any_radiometry(method):
    values = terrain(96).round().clip(0, 255)
    kinds = values.astype(np.uint8), (values * 200).astype(np.uint16), values / 400
    counts = [segments_of(kind, method=method).max() for kind in kinds]
    assert 20 < min(counts) <= max(counts) < 1.2 * min(counts)


@every_method
def test_a_flat_image_is_one_segment(method, small_tiles):
    scale = 100 if method == "multiresolution" else None
    assert (segments_of(np.full((70, 65), 7, np.uint8), method=method, scale=scale) == 1).all()
    assert segments_of([[7]], method=method).tolist() == [[1]]


def test_edge_method_recovers_flat_regions_exactly(small_tiles):
    truth = np.random.default_rng(0).integers(4, size=(14, 11)).repeat(5, 0).repeat(7, 1)
    values = np.stack([truth % 2, truth // 2]) * 60
    labels = segments_of(values, method="edge", scale=30, edge_threshold=50)
    assert same_partition(labels, measure.label(truth + 1, connectivity=1))


def test_an_edge_parts_regions_whose_means_are_close(small_tiles):
    values = np.where(np.arange(64) < 32, 100, 120) * np.ones((9, 1))
    assert segments_of(values, method="edge", scale=30, edge_threshold=10).max() == 2
    assert segments_of(values, method="edge", scale=30, edge_threshold=50).max() == 1


def test_chains_shorter_than_three_edges_are_dropped():
    edges = np.random.default_rng(0).random((2, 30, 30)) < 0.25
    drawn = np.zeros((61, 61), bool)
    for axis, row, column in np.argwhere(edges) * [1, 2, 2]:
        drawn[row : row + 1 + 2 * axis, column : column + 3 - 2 * axis] = True
    chains = ndimage.label(drawn)[0]
    chains = np.stack([chains[:-1:2, 1::2], chains[1::2, :-1:2]])
    assert np.array_equal(long_edges(edges), edges & (np.bincount(chains[edges])[chains] >= 3))


def test_basins_are_those_of_scikit_image(small_tiles):
    values = terrain(70, bands=2)
    low, high = np.percentile(values, [2, 98], axis=(1, 2), keepdims=True)
    stretched = ((values - low) * 255 / (high - low)).clip(0, 255)
    around = np.pad(stretched, [(0, 0), (1, 1), (1, 1)], constant_values=np.nan)
    windows = np.lib.stride_tricks.sliding_window_view(around, (3, 3), axis=(1, 2))
    surface = np.average(np.nanvar(windows, axis=(3, 4)), axis=0, weights=[1, 3])
    found = variance(np.float32(stretched), np.float32([0.25, 0.75]), 3)
    np.testing.assert_allclose(found, surface, rtol=1e-4)
    labels = segments_of(values, method="watershed", scale=0, weights=(1, 3), min_pixels=1)
    assert same_partition(labels, segmentation.watershed(surface, connectivity=1))


def test_no_similar_basins_remain(small_tiles):
    band = terrain(70, bands=1)[0]
    labels = segments_of(band, method="watershed", min_pixels=1) - 1
    stretched = np.interp(band, np.percentile(band, [2, 98]), [0, 255])
    parts = [stretched[labels == number] for number in range(labels.max() + 1)]
    figures = np.array([(part.mean(), part.std()) for part in parts])[labels]
    differences = np.abs(np.diff(figures, axis=0)).mean(axis=-1)
    assert 10 <= differences[outline(labels)[0]].min() < 10.5


def test_a_small_segment_joins_the_nearest_spectrum_and_in_a_tie_the_longest_border():
    params = {"method": "edge", "scale": 1, "min_pixels": 3}
    assert segments_of([[10] * 9 + [40] + [50] * 3], **params)[0, 8:11].tolist() == [1, 2, 2]
    labels = segments_of([[10, 10, 10], [30, 20, 30], [30, 30, 30]], **params)
    assert labels[1, 1] == labels[2, 2] != labels[0, 0]


@pytest.mark.parametrize(
    ("values", "params", "message"),
    [
        (np.ones((2, 4, 4)), {"weights": (1,)}, "has 2 bands"),
        (np.ones((2, 4, 4)), {"weights": (0, 0)}, "above 0"),
        (np.ones((4, 4)), {"window": 4}, "odd"),
        (np.full((4, 4), np.nan), {}, "No pixel"),
    ],
)
def test_refusals_name_the_remedy(values, params, message):
    with pytest.raises(UnsuitableInput, match=message):
        segments_of(values, **params)


def test_a_graph_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(_scene, "MAX_GRAPH_GB", 1e-4)
    with pytest.raises(LimitExceeded, match="Raise the scale"):
        segments_of(terrain(64), scale=0, min_pixels=1)
