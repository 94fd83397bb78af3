from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from affine import Affine

from tests.support.data import real_data
from tests.support.rasters import grid_of, image_of
from vereda.engine import ArrayRaster, Context
from vereda.engine.warp import warp
from vereda.formats.images import open_image
from vereda.fusion.degrade import degraded
from vereda.fusion.fuse import Fuse
from vereda.fusion.methods import Method
from vereda.fusion.quality import JudgeFusion, compare
from vereda.fusion.scores import quality_index

LANDSAT_8 = "LC08_L1TP_195025_20130707_20170503_01_T1"


def judged(image, sharp, **params):
    return {row.method: row for row in JudgeFusion(**params).run(Context(), image, sharp).methods}


def test_scores_of_a_small_case():
    """ERGAS and SAM agree with sewar 0.4.10. Q is worked from Wang and Bovik's definition."""
    reference = np.array([[[10.0, 20], [30, 40]], [[40, 35], [25, 20]]])
    fused = np.array([[[12.0, 19], [27, 43]], [[38, 36], [27, 18]]])
    (found,) = compare(image_of(reference), [image_of(fused)], 4, Context())
    assert (found.ergas, found.sam_degrees) == pytest.approx((2.000867867, 3.613794388))
    assert found.q is None
    assert quality_index(reference, fused, 2).ravel() == pytest.approx([0.9779230235, 0.974605358])


def test_q_is_the_mean_over_every_whole_window_that_is_not_flat():
    random = np.random.default_rng(0)
    x = random.uniform(1, 9, (1, 20, 140)).astype(np.float32)
    y = (x + random.normal(size=x.shape)).astype(np.float32)
    x[:, :10, :10], y[:, :10, :10], y[0, 15, 127] = 0.1, 0.3, np.nan
    expected = []
    for row, column in np.ndindex(13, 133):
        a, b = (v[0, row : row + 8, column : column + 8].ravel().astype(float) for v in (x, y))
        if np.ptp(a) and np.isfinite(b).all():
            (var_a, cov), (_, var_b) = np.cov(a, b)
            levels = a.mean() ** 2 + b.mean() ** 2
            expected.append(4 * cov * a.mean() * b.mean() / ((var_a + var_b) * levels))
    assert compare(image_of(x), [image_of(y)], 2, Context())[0].q == pytest.approx(
        np.mean(expected)
    )


def test_degrading_weighs_pixels_by_area_on_an_offset_grid():
    fine = ArrayRaster.on(grid_of(2, 6, 15), np.array([[0, 4, 8, 40, 0, 0]] * 2, float))
    coarse = grid_of(1, 3, 30)
    coarse = replace(coarse, transform=Affine.translation(7.5, 0) @ coarse.transform)
    np.testing.assert_allclose(degraded(fine, coarse, 2).read().floats(), [[[4, 22, np.nan]]])


def test_on_marburg_every_method_beats_resampling_in_the_bands_that_pan_spans():
    folder = real_data("marburg-pan")
    image, sharp = (open_image([folder / f"{LANDSAT_8}_{end}"]) for end in ("MTL.txt", "B8.TIF"))
    rows = judged(image, sharp, bands=["blue", "green", "red"])
    plain = rows.pop("resampling").synthesis
    for row in rows.values():
        assert row.synthesis.ergas < 0.8 * plain.ergas
        assert row.synthesis.q > plain.q + 0.08
        assert row.consistency.ergas < 1.1


def test_on_rotterdam_the_table_equals_walds_protocol_done_by_hand():
    folder = real_data("rotterdam-pan")
    image, sharp = open_image([folder / "ms1.tif"]), open_image([folder / "pan1.tif"])
    rows, truth = judged(image, sharp), image.read().floats()

    def halved(values):
        return values.reshape(len(values), len(values[0]) // 2, 2, -1, 2).mean(axis=(2, 4))

    def ergas(estimate):
        return 50 * np.sqrt(
            np.mean(((estimate - truth) ** 2).mean((1, 2)) / truth.mean((1, 2)) ** 2)
        )

    reduced = (
        ArrayRaster.on(grid_of(150, 150, 2), halved(truth)),
        ArrayRaster.on(grid_of(300, 300, 1), halved(sharp.read().floats())),
    )
    for method in get_args(Method):
        fuse = Fuse(method=method)
        synthesis = ergas(fuse.run(Context(), *reduced).read().floats())
        consistency = ergas(halved(fuse.run(Context(), image, sharp).read().floats()))
        # By hand the ratio is taken as 2, when it is 2.0001: a drift of 0.04 pixels.
        assert rows[method].synthesis.ergas == pytest.approx(synthesis, rel=0.01)
        assert rows[method].consistency.ergas == pytest.approx(consistency, rel=0.03)
    assert min(get_args(Method), key=lambda method: rows[method].synthesis.ergas) == "wavelet"


def test_on_rotterdam_at_its_true_pixel_size_the_methods_without_pca_beat_resampling():
    """The file repeats each 2 m pixel twice each way, which plain resampling undoes too well."""
    folder = real_data("rotterdam-pan")
    image, sharp = open_image([folder / "ms1.tif"]), open_image([folder / "pan1.tif"])
    rows = judged(warp(image, image.grid.coarser(2)), sharp, methods=["ihs", "hpf", "ehlers"])
    plain = rows.pop("resampling").synthesis
    for row in rows.values():
        assert row.synthesis.ergas < plain.ergas
        assert row.synthesis.q > plain.q


def test_radar_on_the_same_grid_is_fused_and_judged_by_consistency_alone():
    folder = real_data("spain-radar")
    optical, radar = (open_image([folder / f"Spain_7370579_S{n}Hand.tif"]) for n in (2, 1))
    bands = ["green", "red", "nir"]
    fused = Fuse(bands=bands, sharp_band="vh").run(Context(), optical, radar).read().floats()
    before, echo = optical.select(bands).read().floats(), radar.read().floats()[1]
    np.testing.assert_allclose(fused.mean((1, 2)), before.mean((1, 2)), rtol=1e-3)
    assert np.corrcoef(np.diff(fused[2]).ravel(), np.diff(echo).ravel())[0, 1] > 0.5
    rows = judged(optical, radar, bands=bands, methods=["wavelet"])
    assert rows["wavelet"].synthesis is None
    assert rows["resampling"].consistency.ergas < 1e-3 < rows["wavelet"].consistency.ergas
