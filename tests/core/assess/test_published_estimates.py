"""The whole estimate, from a map and its points, against the papers' worked examples.

The figures were recomputed from the papers' inputs, and equal those of R's mapaccuracy 0.1.2.
"""

import numpy as np
import pytest
import shapely
from affine import Affine
from rasterio.crs import CRS

from tests.support.rasters import samples_of
from vereda.assess.design import allocate, sample_size
from vereda.assess.estimate import estimate
from vereda.assess.matrix import conditional_kappa
from vereda.assess.zone_estimates import zone_estimates
from vereda.engine import ArrayRaster, Grid, Legend, RasterInfo
from vereda.engine.reference import Design, ReferenceSample, Stratum


def close(expected):
    return pytest.approx(np.array(expected), rel=1e-8)  # the figures have ten digits


def estimated(*arguments):
    return estimate(*map_and_sample(*arguments))


def map_and_sample(pixels, strata, mapped, reference):
    """One row of 30 m pixels holds the points; the design gives the strata's sizes."""
    count, legend = len(strata), Legend().including(range(1, max(mapped) + 1))
    grid = Grid(CRS.from_epsg(32722), Affine(30, 0, 500_000, 0, -30, 9_640_000), 1, count)
    info = RasterInfo(grid, (), np.dtype("uint8")).class_map(legend)
    design = Design(
        method="stratified",
        seed=0,
        map_name="the map",
        strata=[
            Stratum(code=h, name=str(h), pixels=n, area_ha=0.09 * n, points=strata.count(h))
            for h, n in enumerate(pixels, 1)
        ],
        crs=grid.crs.wkt,
        transform=grid.transform[:6],
        height=1,
        width=count,
    )
    sample = ReferenceSample(
        design=design,
        rows=[0] * count,
        columns=range(count),
        strata=strata,
        legend=legend,
        labels=reference,
    )
    return ArrayRaster(np.array([mapped], np.uint8), info), sample


def units(matrix):
    cells = np.repeat(np.arange(np.size(matrix)), np.ravel(matrix))
    return (cells // len(matrix) + 1).tolist(), (cells % len(matrix) + 1).tolist()


def test_olofsson_2014():
    # Olofsson et al. 2014, Remote Sensing of Environment 148:42-57, Tables 8 and 9.
    counts = [[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]]
    mapped, reference = units(counts)
    found = estimated([200_000, 150_000, 3_200_000, 6_450_000], mapped, mapped, reference)
    assert (found.basis, found.matrix) == ("design_based", counts)
    assert "Olofsson" in found.estimator
    assert np.array(found.proportions) == close(
        [
            [0.0176, 0, 0.001333333333, 0.001066666667],
            [0, 0.011, 0.0016, 0.0024],
            [0.001939393939, 0, 0.2967272727, 0.02133333333],
            [0.003969230769, 0.001984615385, 0.01786153846, 0.6211846154],
        ]
    )
    assert found.overall_accuracy == close(0.9465118881)
    assert found.overall_standard_error == close(0.009430417216)
    assert np.ptp(found.overall_interval) / 2 == close(0.01848361774)
    assert found.users_accuracy == close([0.88, 0.7333333333, 0.9272727273, 0.9630769231])
    assert found.users_standard_errors == close(
        [0.03777601126, 0.05140664006, 0.02027824987, 0.01047627586]
    )
    assert found.producers_accuracy == close(
        [0.7486614048, 0.8471563981, 0.9345089086, 0.9616089928]
    )
    assert found.producers_standard_errors == close(
        [0.1088315576, 0.129800184, 0.01751246054, 0.009368130348]
    )
    assert np.subtract(found.users_accuracy, np.array(found.users_intervals)[:, 0]) == close(
        [0.07404098208, 0.1007570145, 0.03974536975, 0.02053350069]
    )
    assert found.producers_accuracy - np.array(found.producers_intervals)[:, 0] == close(
        [0.213309853, 0.2544083607, 0.03432442267, 0.01836153548]
    )
    assert found.producers_intervals[1][1] == 1
    areas = found.areas
    assert [a.share for a in areas] == close(
        [0.02350862471, 0.01298461538, 0.3175221445, 0.6459846154]
    )
    assert [a.share_standard_error for a in areas] == close(
        [0.003490722441, 0.002129153076, 0.008792424205, 0.009229963919]
    )
    assert [a.area_ha for a in areas] == close([21157.76224, 11686.15385, 285769.9301, 581386.1538])
    assert [np.ptp(a.interval_ha) / 2 for a in areas] == close(
        [6157.634386, 3755.826025, 15509.8363, 16281.65635]
    )
    users, producers = np.array(found.users_accuracy), np.array(found.producers_accuracy)
    assert found.f1 == close(2 * users * producers / (users + producers))


def test_a_zone_of_one_reference_class_gives_its_producers_accuracy():
    # Both are a share within a domain that cuts across the strata. The figures are those above.
    counts = [[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]]
    mapped, reference = units(counts)
    pixels = [200_000, 150_000, 3_200_000, 6_450_000]
    class_map, sample = map_and_sample(pixels, mapped, mapped, mapped)
    squares = [(f"Zone {k}", shapely.box(n, 0, n + 1, 1)) for n, k in enumerate(reference)]
    zones = samples_of(class_map.grid, *squares, ("Small", shapely.box(0, 0, 19, 1)))
    found = zone_estimates(class_map, sample, zones)
    own = [
        next((a.area_ha, a.standard_error_ha) for a in zone.areas if a.name == zone.name[-1])
        for zone in found.zones
    ]
    shares, errors = np.array(own).T / (0.09 * np.sum(counts, axis=0))
    assert shares == close([0.7486614048, 0.8471563981, 0.9345089086, 0.9616089928])
    assert errors == close([0.1088315576, 0.129800184, 0.01751246054, 0.009368130348])
    assert any("effective points: Small" in note for note in found.notes)


def test_conditional_kappas_variance_under_strata_is_the_jackknifes():
    counts = 5 * np.array([[66, 3, 5], [9, 55, 12], [4, 6, 153]])
    shares, sizes = np.array([0.05, 0.15, 0.8]), counts.sum(axis=1)
    variance = np.zeros(3)
    for row, size in enumerate(sizes):
        without = [counts - np.outer(np.eye(3)[row], column) for column in np.eye(3)]
        kappas = [conditional_kappa(m * (shares / m.sum(axis=1))[:, None])[0] for m in without]
        spread = (kappas - counts[row] @ kappas / size) ** 2
        variance += (size - 1) / size * counts[row] @ spread
    mapped, reference = units(counts)
    found = estimated([5 * 10**6, 15 * 10**6, 80 * 10**6], mapped, mapped, reference)
    # The two agree to first order, and the strata have about 400 points or more.
    assert found.conditional_kappa_variances == pytest.approx(variance, rel=0.01)


def test_olofsson_2014_sample_size():
    pixels = np.array([200_000, 150_000, 3_200_000, 6_450_000])
    shares = pixels / pixels.sum()
    assert sample_size(shares, np.array([0.7, 0.6, 0.9, 0.95]), 0.01) == close(640.5359221)
    assert allocate(641, shares, 2, pixels).tolist() == [13, 10, 205, 413]
    assert allocate(641, shares, 75, pixels).tolist() == [75, 75, 163, 328]


def test_stehman_2014():
    # Stehman 2014, International Journal of Remote Sensing 35:4923-4939, Table 2.
    mapped, reference = (
        [" ABCD".index(letter) for letter in letters.replace(" ", "")]
        for letters in (
            "AAAAAAABBB ABBBBBBBBB BBCCCCCCBB DDDDDDDDDD",
            "AAAAACBABC ABBBBBAABB CCCCCDDBBA DDDDDDDCCB",
        )
    )
    strata = np.repeat([1, 2, 3, 4], 10).tolist()
    found = estimated([40_000, 30_000, 20_000, 10_000], strata, mapped, reference)
    assert "Stehman" in found.estimator
    assert np.array(found.proportions) == close(
        [
            [0.23, 0.04, 0.04, 0],
            [0.12, 0.27, 0.08, 0],
            [0, 0.02, 0.06, 0.04],
            [0, 0.01, 0.02, 0.07],
        ]
    )
    assert (found.overall_accuracy, found.overall_standard_error) == close([0.63, 0.08464218806])
    assert found.users_accuracy == close([0.7419354839, 0.5744680851, 0.5, 0.7])
    assert found.users_standard_errors == close(
        [0.1645420176, 0.1247822472, 0.2151119433, 0.1526761278]
    )
    assert found.producers_accuracy == close([0.6571428571, 0.7941176471, 0.3, 0.6363636364])
    assert found.producers_standard_errors == close(
        [0.147710095, 0.1165479135, 0.1504108263, 0.1622796715]
    )
    assert [a.share for a in found.areas] == close([0.35, 0.34, 0.2, 0.11])
    assert [a.share_standard_error for a in found.areas] == close(
        [0.08224779632, 0.07585307435, 0.06427977045, 0.03072223227]
    )


def test_congalton_1991_as_one_stratum():
    # Congalton 1991, Remote Sensing of Environment 37:35-46, Table 1.
    mapped, reference = units([[65, 4, 22, 24], [6, 81, 5, 8], [0, 11, 85, 19], [4, 7, 3, 90]])
    found = estimated([10**14], [1] * 434, mapped, reference)
    assert found.kappa == close(0.6535162708)
    # The textbook divides by n, and a design-based variance by n - 1.
    assert found.kappa_variance * 433 / 434 == close(0.0007699508447)
    assert found.conditional_kappa == close([0.47438537, 0.7508761329, 0.6450865476, 0.800603833])
    textbook = conditional_kappa(np.array(found.matrix))[1]
    assert np.array(found.conditional_kappa_variances) * 433 / 434 == close(textbook)
    assert found.quantity_disagreement == close(0.09216589862)
    assert found.allocation_disagreement == close(0.168202765)


# Lu, Hetrick and Moran 2010, Photogrammetric Engineering and Remote Sensing 76:1159-1168, Table 1.
# It prints no matrices. Each of these has the only margins that give its figures, and arbitrary
# cells off the diagonal. Then come user's and producer's accuracy in percent, conditional kappa,
# and overall accuracy, kappa, quantity and allocation disagreement.
# fmt: off
LU_2010 = {
    "mlc_spectral": (
        [[49, 0, 11, 9, 0, 0, 0], [0, 39, 0, 0, 0, 0, 12], [0, 0, 33, 0, 20, 0, 0],
         [0, 0, 0, 22, 0, 0, 0], [0, 0, 0, 0, 9, 8, 0], [0, 0, 0, 0, 0, 23, 5],
         [4, 2, 0, 0, 0, 2, 52]],
        [71.01449275, 76.47058824, 62.26415094, 100.0, 52.94117647, 82.14285714, 86.66666667],
        [92.45283019, 95.12195122, 75.0, 70.96774194, 31.03448276, 69.6969697, 75.36231884],
        [0.6479493047, 0.727458551, 0.5577830189, 1.0, 0.4790536141, 0.7993579454, 0.8268398268],
        [75.66666667, 0.7106275023, 0.1166666667, 0.1266666667],
    ),
    "mlc_spectral_texture": (
        [[58, 3, 0, 0, 0, 4, 0], [0, 40, 7, 0, 0, 0, 0], [3, 0, 35, 0, 0, 0, 7],
         [0, 0, 0, 24, 0, 0, 0], [0, 0, 0, 6, 16, 0, 0], [0, 1, 0, 0, 1, 27, 0],
         [0, 0, 5, 0, 1, 0, 62]],
        [89.23076923, 85.10638298, 77.77777778, 100.0, 72.72727273, 93.10344828, 91.17647059],
        [95.08196721, 90.90909091, 74.46808511, 80.0, 88.88888889, 87.09677419, 89.85507246],
        [0.8648213711, 0.8254654255, 0.7364953887, 1.0, 0.7098646035, 0.9230867837, 0.8854087089],
        [87.33333333, 0.8482932996, 0.03666666667, 0.09],
    ),
    "echo": (
        [[49, 0, 0, 0, 0, 1, 6], [7, 35, 0, 0, 0, 1, 0], [0, 10, 29, 3, 1, 0, 0],
         [0, 0, 2, 28, 0, 0, 0], [0, 0, 8, 0, 26, 0, 0], [0, 0, 0, 0, 0, 17, 15],
         [0, 0, 0, 0, 0, 1, 61]],
        [87.5, 81.39534884, 67.44186047, 93.33333333, 76.47058824, 53.125, 98.38709677],
        [87.5, 77.77777778, 74.35897436, 90.32258065, 96.2962963, 85.0, 74.3902439],
        [0.8463114754, 0.781121751, 0.6257685111, 0.9256505576, 0.7414350356, 0.4977678571,
         0.977804084],
        [81.66666667, 0.7819767442, 0.07666666667, 0.1066666667],
    ),
    "segmentation_mlc": (
        [[48, 0, 5, 0, 0, 0, 0], [3, 36, 0, 0, 0, 0, 0], [0, 0, 33, 0, 0, 2, 11],
         [0, 0, 0, 30, 0, 0, 0], [0, 0, 6, 0, 29, 0, 0], [0, 5, 0, 0, 0, 31, 0],
         [2, 0, 0, 1, 0, 0, 58]],
        [90.56603774, 92.30769231, 71.73913043, 100.0, 82.85714286, 86.11111111, 95.08196721],
        [90.56603774, 87.80487805, 75.0, 96.77419355, 100.0, 93.93939394, 84.05797101],
        [0.8854174624, 0.9108999109, 0.6688179348, 1.0, 0.8102266737, 0.8439450687, 0.9361294443],
        [88.33333333, 0.8622517251, 0.03666666667, 0.08],
    ),
}
# fmt: on


@pytest.mark.parametrize("method", LU_2010)
def test_lu_2010(method):
    counts, users, producers, conditional, totals = LU_2010[method]
    found = estimated([10**6], [1] * 300, *units(counts))
    assert 100 * np.array(found.users_accuracy) == close(users)
    assert 100 * np.array(found.producers_accuracy) == close(producers)
    assert found.conditional_kappa == close(conditional)
    disagreement = found.quantity_disagreement, found.allocation_disagreement
    assert [100 * found.overall_accuracy, found.kappa, *disagreement] == close(totals)
