import numpy as np
import pytest
import rasterio

from tests.support.data import real_data
from tests.support.rasters import grid_of, image_of, map_of
from vereda.engine import ArrayRaster, Band, Context, Legend
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.prepare.mask import ApplyMask
from vereda.prepare.quality import MaskQuality, flagged, mask_quality


@pytest.mark.parametrize(
    ("scheme", "kept", "hidden"),
    [
        # Values tabulated in the USGS product guides, and ESA's list of scene classes.
        ("landsat_c2", [5440, 21824, 21952, 30048], [1, 21826, 22280, 23888, 54596]),
        ("landsat_c1", [672, 2720, 2752, 3744], [1, 752, 928, 2800, 2976, 6816]),
        ("sentinel2_scl", [2, 4, 5, 6, 7, 11], [0, 1, 3, 8, 9, 10]),
        ("fmask", [0, 1, 3], [2, 4, 255]),
    ],
)
def test_quality_values(scheme, kept, hidden):
    assert not flagged(np.array(kept), scheme).any()
    assert flagged(np.array(hidden, np.float32), scheme).all()


def test_only_the_conditions_asked_for_and_fill():
    values = np.array([1, 21952, 22280, 30048])
    assert flagged(values, "landsat_c2", ["snow", "water"]).tolist() == [True, True, False, True]


def test_quality_band_is_used_and_dropped():
    image = image_of(np.array([[[7, 8, 9]], [[4, 9, 6]]], np.uint16))
    with pytest.raises(UnsuitableInput, match="Choose its scheme"):
        mask_quality(image, band=2)
    bands = (Band(name="red"), Band(name="SCL", role="quality", flags="sentinel2_scl"))
    masked = mask_quality(image.described(bands=bands))
    assert masked.read().filled(0).tolist() == [[[7, 0, 9]]]


def test_level2_scene_loses_what_qa_pixel_flags():
    folder = real_data("colombia-c2")
    with rasterio.open(next(folder.glob("*QA_PIXEL.TIF"))) as quality:
        clear = quality.read(1) & 31 == 0
    scene = open_image(list(folder.glob("*MTL.txt")))
    valid = MaskQuality().run(Context(), scene).read().valid
    assert valid.any()
    np.testing.assert_array_equal(valid, clear & scene.read().valid)


def shown(mask, **params):
    image = image_of(np.ones((2, 4), np.uint8))
    return ApplyMask(**params).run(Context(), image, mask).read().valid[0].astype(int).tolist()


def test_mask_by_values_classes_and_another_grid():
    values = np.array([[0, 1, 2, 0]] * 2, np.uint8)
    assert shown(image_of(values)) == shown(image_of(values, nodata=0)) == [1, 0, 0, 1]
    assert shown(image_of(values), classes=["2"], invert=True) == [0, 0, 1, 0]
    classes = map_of(values, Legend().including(["Forest", "Water"]))
    assert shown(classes, classes=["WATER"]) == [0, 1, 0, 0]
    assert shown(ArrayRaster.on(grid_of(1, 2, size=60), values[:1, :2])) == [1, 1, 0, 0]
    with pytest.raises(UnsuitableInput, match="which classes to hide"):
        shown(classes)
    with pytest.raises(UnsuitableInput, match=r"no class 'ice'\. It has Forest and Water"):
        shown(classes, classes=["ice"])
