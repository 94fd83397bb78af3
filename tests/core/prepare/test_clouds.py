import numpy as np
import pytest
from affine import Affine
from scipy import ndimage

from tests.support.data import real_data
from tests.support.rasters import UTM, grid_of
from vereda.engine import Acquisition, ArrayRaster, Band, Context, Grid, RasterInfo
from vereda.engine.combine import physical
from vereda.errors import UnsuitableInput
from vereda.formats.images import open_image
from vereda.prepare import clouds
from vereda.prepare.calibrate import Calibrate
from vereda.prepare.clouds import CLEAR, CLOUD, SHADOW, DetectClouds
from vereda.prepare.mask import ApplyMask

ROLES = ("blue", "green", "red", "nir", "swir1", "swir2")
NUMBERS = {role: number for number, role in enumerate((*ROLES, "thermal"), 1)}
FOREST = (0.08, 0.07, 0.04, 0.3, 0.13, 0.05)
WHITE = (0.4, 0.4, 0.4, 0.45, 0.35, 0.25)
SHADED = (0.07, 0.05, 0.03, 0.08, 0.03, 0.01)
LAKE = (0.08, 0.06, 0.04, 0.02, 0.01, 0.005)
UNBUFFERED = DetectClouds(cloud_buffer_m=0, shadow_buffer_m=0)


def disc(row, column, radius=8):
    rows, columns = np.indices((200, 200))
    return np.hypot(rows - row, columns - column) <= radius


def sky(*patches, azimuth=90, grid=None):
    """Forest under a sun at 45 degrees, so that a shadow is as far away as its cloud is high."""
    values = np.empty((200, 200, 6), np.float32)
    for where, spectrum in ((..., FOREST), *patches):
        values[where] = spectrum
    bands = tuple(Band(name=role, role=role, units="toa_reflectance") for role in ROLES)
    sun = Acquisition(sun_elevation_deg=45, sun_azimuth_deg=azimuth)
    info = RasterInfo(grid or grid_of(200, 200), bands, values.dtype, acquisition=sun)
    return ArrayRaster(values.transpose(2, 0, 1), info)


def detected(image, operation=UNBUFFERED):
    result = operation.run(Context(), image)
    return result.read().values[0], " ".join(result.notes)


@pytest.mark.parametrize(
    ("azimuth", "down", "right"), [(45, 30, -30), (135, -30, -30), (225, -30, 30), (315, 30, 30)]
)
def test_shadow_falls_away_from_the_sun(azimuth, down, right):
    cloud, shadow = disc(100, 100), disc(100 + down, 100 + right)
    decoys = disc(100 - down, 100 - right) | disc(100 + down, 100 - right)
    lake = disc(100 + 2 * down, 100 + 2 * right, 15)
    image = sky((cloud, WHITE), (shadow | decoys, SHADED), (lake, LAKE), azimuth=azimuth)
    found, notes = detected(image)
    np.testing.assert_array_equal(found, cloud * CLOUD + shadow * SHADOW)
    assert "about 1,260 m" in notes  # 30 pixels of 30 m along a diagonal, to within a step


def test_south_up_grid():
    grid = Grid(UTM, Affine(30, 0, 500_000, 0, 30, 9_600_000), 200, 200)
    image = sky((disc(100, 100), WHITE), (disc(60, 100), SHADED), azimuth=0, grid=grid)
    np.testing.assert_array_equal(detected(image)[0] == SHADOW, disc(60, 100))


def test_each_cloud_has_its_own_height_and_is_buffered():
    cloud, shadow = disc(50, 150) | disc(150, 150), disc(50, 120) | disc(150, 60)
    found, _ = detected(sky((cloud, WHITE), (shadow, SHADED)), DetectClouds())
    near_cloud = ndimage.distance_transform_edt(~cloud) <= 5
    near_shadow = ndimage.distance_transform_edt(~shadow) <= 10
    np.testing.assert_array_equal(found, np.select([near_cloud, near_shadow], [CLOUD, SHADOW]))


def test_large_scene_is_matched_on_coarser_pixels(monkeypatch):
    monkeypatch.setattr(clouds, "_MATCHED_PIXELS", 100**2)
    found, _ = detected(sky((disc(100, 150, 12), WHITE), (disc(100, 60, 12), SHADED)))
    assert (found[disc(100, 60, 10)] == SHADOW).all()
    assert not (found[~disc(100, 60, 15)] == SHADOW).any()


def test_without_a_match_all_low_heights_are_swept():
    found, notes = detected(sky((disc(100, 150), WHITE)))
    assert (found[100, 45:140] == SHADOW).all()
    assert (found[100, :40] == CLEAR).all()
    assert "200 m to 3 km" in notes


def test_clear_sky():
    assert not detected(sky())[0].any()


def chiapas(name):
    return open_image([real_data("chiapas-etm") / f"{name}_stack.gtif"])


@pytest.mark.parametrize(
    ("method", "documented"), [("fmask", (0.926, 0.635, 1)), ("acca", (0.870, 0.359, 1))]
)
def test_scored_against_fmask(method, documented):
    cloudy, clear = chiapas("LE70220492002106EDC00"), chiapas("LE70220491999322EDC01")
    operation = DetectClouds(method=method, bands=NUMBERS, reflectance_scale=1e-4)
    found, notes = detected(in_kelvin(cloudy), operation)
    ours, theirs = found == CLOUD, cloudy.read().values[7] == 4
    scores = (ours == theirs).mean(), ours[theirs].mean(), theirs[ours].mean()
    assert scores == pytest.approx(documented, abs=0.0005)
    assert "Shadows were not looked for" in notes
    assert not detected(in_kelvin(clear), operation)[0].any()


@pytest.mark.parametrize(("scale", "message"), [(1, r"0\.0001"), (1e-4, "in kelvin")])
def test_values_in_other_units_are_refused(scale, message):
    operation = DetectClouds(method="acca", bands=NUMBERS, reflectance_scale=scale)
    with pytest.raises(UnsuitableInput, match=message):
        detected(chiapas("LE70220492002106EDC00"), operation)


def in_kelvin(image):
    thermal = Band(name="thermal", scale=0.01, offset=273.15)
    return physical(image.described(bands=(*image.bands[:6], thermal, image.bands[7])))


def test_amazon_shadows_lie_on_dark_land_and_can_mask_the_scene():
    raw = open_image(list(real_data("amazon-tm").glob("*MTL.txt")))
    cores, _ = detected(raw, UNBUFFERED.model_copy(update={"method": "acca"}))
    found, notes = detected(raw)
    assert (cores == CLOUD).sum() == pytest.approx(29, abs=1)  # i.landsat.acca, with other ESUN
    assert "The shadows fit" in notes
    # Too few to match a height by themselves, the cores must not settle on a distant dark shore.
    assert (cores[found == SHADOW] == SHADOW).mean() > 0.3
    nir = Calibrate().run(Context(), raw).select(["nir"]).read().values[0]
    assert np.median(nir[found == SHADOW]) < 0.6 * np.median(nir[found == CLEAR])
    with pytest.raises(UnsuitableInput, match="as it was imported"):
        detected(Calibrate(to="dos1").run(Context(), raw))
    masked = ApplyMask().run(Context(), raw, UNBUFFERED.run(Context(), raw))
    np.testing.assert_array_equal(masked.read().valid, found == CLEAR)
