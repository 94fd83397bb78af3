import numpy as np
import pytest
from sklearn.cluster import KMeans, kmeans_plusplus

from tests.support.rasters import image_of
from vereda.classify import cluster
from vereda.classify.cluster import Cluster
from vereda.classify.cluster_starts import scattered_means
from vereda.engine import Context
from vereda.errors import UnsuitableInput


def clustered(values, **params):
    return Cluster(**params).run(Context(), image_of(np.asarray(values, np.float32)))


def blobs(centres, sizes, spread=0.01):
    """One row of pixels around these (blob, band) centres, and each pixel's blob from 1."""
    truth = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(0).normal(np.array(centres)[truth], spread)
    return values.T[:, None], truth + 1


@pytest.mark.parametrize(("bands", "start"), [(1, "diagonal"), (6, "diagonal"), (8, "kmeans++")])
def test_kmeans_matches_scikit_learn_from_the_same_start(bands, start):
    random = np.random.default_rng(bands)
    values = random.normal(size=(bands, 30, 40)) + 2 * random.normal(size=(30, 40))
    values = (5000 + values * random.uniform(1, 300, (bands, 1, 1))).astype(np.float32)
    values[0, :2] = np.nan
    rows = values[:, 2:].reshape(bands, -1).T.astype(float)
    standard = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    first = np.outer(np.linspace(-1, 1, 7), np.ones(bands))
    if start == "kmeans++":
        first = kmeans_plusplus(standard, 7, random_state=0)[0]
    oracle = KMeans(7, init=first, n_init=1, tol=0).fit(standard)
    brightness = [rows[oracle.labels_ == k].mean() for k in range(7)]
    expected = 1 + np.argsort(np.argsort(brightness))[oracle.labels_]

    found = clustered(values, method="kmeans", clusters=7, start=start, max_iterations=300).read()
    np.testing.assert_array_equal(found.values[0, 2:].ravel(), expected)
    assert not found.valid[:2].any()


@pytest.mark.parametrize(("pixels", "count"), [(3001, 40), (12, 12), (1, 1)])
def test_scattered_means_are_scikit_learns(pixels, count):
    features = np.random.default_rng(0).normal(size=(4, pixels)).astype(np.float32)
    expected, _ = kmeans_plusplus(features.T, count, random_state=3)
    np.testing.assert_array_equal(scattered_means(features, count, 3), expected)


def test_isodata_splits_what_the_diagonal_start_cannot_part():
    # The two middle blobs lie across the diagonal, so they start in one cluster.
    values, truth = blobs([[-9, -9], [-4, 4.1], [4.2, -4], [9, 9]], [100] * 4)
    start = {"clusters": 5, "merge_distance": 0}
    np.testing.assert_array_equal(clustered(values, **start).read().values.ravel(), truth)
    assert len(clustered(values, method="kmeans", **start).info.legend.classes) == 3


def test_isodata_merges_close_clusters_and_drops_small_ones():
    values, truth = blobs([[-1], [0], [1]], [300, 300, 5], spread=0.02)
    found = clustered(values, clusters=9, start="kmeans++")
    np.testing.assert_array_equal(found.read().values.ravel(), truth.clip(max=2))
    assert [entry.name for entry in found.info.legend.classes] == ["Cluster 1", "Cluster 2"]
    assert "2 of the 9" in found.notes[0]
    assert (
        len(clustered(values, clusters=9, start="kmeans++", merge_distance=0).info.legend.codes) > 2
    )


def test_a_mostly_masked_image_is_sampled_more_finely(monkeypatch):
    monkeypatch.setattr(cluster, "SAMPLE_PIXELS", 100)
    values = np.full((40, 40), np.nan)
    values[1], values[2] = 3, 8
    np.testing.assert_array_equal(clustered(values).read().values[0, 1:3, 0], [1, 2])


def test_a_flat_image_is_one_cluster_and_an_empty_one_is_refused():
    assert (clustered(np.full((2, 3, 3), 0.1)).read().values == 1).all()
    with pytest.raises(UnsuitableInput, match="Too few pixels"):
        clustered(np.full((3, 3), np.nan))
