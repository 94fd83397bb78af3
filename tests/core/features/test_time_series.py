from datetime import date

import numpy as np
import pytest
from pydantic import ValidationError

from tests.support.rasters import image_of
from vereda.engine import Acquisition, Band, Context
from vereda.errors import UnsuitableInput
from vereda.features.dated_stack import DatedStack, SelectDates
from vereda.features.time_statistics import Composite, TimeStatistics

NAN = np.nan


def scene(day, *values, bands=None):
    """One row of pixels in each band."""
    image = image_of(np.array(values, np.float32)[:, None])
    acquisition = Acquisition(date=day and date.fromisoformat(day))
    return image.described(acquisition=acquisition, bands=tuple(bands or image.bands))


def pixels(operation, *inputs):
    return operation.run(Context(), *inputs).read().floats()[:, 0]


def stacked(*images, masks=None, **params):
    return DatedStack(**params).run(Context(), list(images), masks)


@pytest.mark.parametrize(
    "text",
    [
        ["2021-03-04", "2021-07-31"],
        "2021-03-04, 2021-07-31",
        "\ufeffDates of my 2021 stack\r\n\r\ndate\r\n2021/3/4\r\n;;\r\n2021/7/31\r\n",
        "band,time,cloud\n1,2021-03-04T10:00:08,0.0\n2,2021-07-31T10:00:09,0.25",
        "04/03/2021\n31/07/2021",
        "3/4/2021\t7/31/2021",
        "4.3.2021; 31.7.2021",
        "4 MAR 2021\nJuly 31, 2021",
        "04-Mar-2021\n31-Jul-2021",
        "20210304 20210731",
        "MOD13Q1.A2021063.h12v10\nMOD13Q1.A2021212.h12v10",
    ],
)
def test_dates_are_read_as_people_write_them(text):
    assert DatedStack(dates=text).dates == (date(2021, 3, 4), date(2021, 7, 31))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("04/03/2021\n05/06/2021", "whether the day or the month"),
        ("13/03/2021\n03/13/2021", "whether the day or the month"),
        ("2021-02-30\n2021-03-01", "'2021-02-30' is not a date"),
        ("4/3/21\n2021-07-31", "'4/3/21' is not a date"),
        ("2021-03-04\nsoon", "'soon' is not a date"),
        ("spring", "no date in it"),
    ],
)
def test_doubtful_dates_are_refused(text, message):
    with pytest.raises(ValidationError, match=message):
        DatedStack(dates=text)


def test_scenes_are_sorted_masked_by_date_and_matched_by_role():
    landsat_7 = [Band(name="B3", role="red"), Band(name="B4", role="nir")]
    landsat_8 = [Band(name="B5", role="nir"), Band(name="B4", role="red")]
    series = stacked(
        scene("2021-09-01", [9, 9], [1, 1], bands=landsat_8),
        scene("2021-03-01", [1, 1], [3, 3], bands=landsat_7),
        scene("2021-06-01", [2, 2], [2, 2], bands=landsat_7),
        masks=[scene("2021-06-01", [0, 1])],
    )
    assert [band.name for band in series.bands[:2]] == ["Red 2021-03-01", "NIR 2021-03-01"]
    found = pixels(TimeStatistics(), series)
    np.testing.assert_allclose(found.T, [[0, 0.8, 1.3 / 3, 0.8], [0.5, 0.8, 0.65, 0.3]], rtol=1e-6)
    composite = Composite().run(Context(), series)
    assert [(band.role, band.date) for band in composite.bands] == [("red", None), ("nir", None)]
    np.testing.assert_array_equal(composite.read().floats()[:, 0], [[1, 1], [3, 6]])
    np.testing.assert_array_equal(pixels(Composite(start="2021-06-01"), series)[1], [5.5, 9])


def test_files_of_many_dates_stay_apart_and_can_be_named():
    red, infrared = scene(None, [1], [2], [3]), scene(None, [3], [6], [3])
    dates = "2021-01-01 2021-02-01 2021-03-01"
    np.testing.assert_array_equal(
        pixels(Composite(), stacked(red, infrared, dates=dates)), [[2], [3]]
    )
    named = stacked(red, infrared, dates=dates, names=["Red", "NIR"])
    assert pixels(TimeStatistics(measures=["maximum"]), named) == 0.5


def test_scenes_whose_bands_carry_their_own_names_form_one_series():
    def named(day, satellite, *values):
        names = [Band(name=f"{satellite}_{day}_B{n}") for n in range(len(values))]
        return scene(day, *values, bands=names)

    days = {"2021-01-01": "S2A", "2021-02-01": "S2B", "2021-03-01": "S2A"}
    for count in (1, 2):
        scenes = [named(*pair, *[[n]] * count) for n, pair in enumerate(days.items())]
        assert pixels(Composite(), stacked(*scenes)).tolist() == [[1]] * count


def test_statistics_and_the_median_agree_with_numpy():
    random = np.random.default_rng(0)
    values, clouds = random.random((9, 200), np.float32), random.random((9, 200)) < 0.5
    clouds[:, 0], clouds[0, 1:] = True, False
    dates = [f"2021-0{month}-01" for month in range(1, 10)]
    mask = image_of(clouds[:, None].astype(np.uint8), nodata=0)
    series = stacked(scene(None, *values), masks=[mask], dates=dates)
    found = np.concatenate([pixels(TimeStatistics(), series), pixels(Composite(), series)])
    clear = np.ma.array(values, mask=clouds)
    expected = [clear.min(0), clear.max(0), clear.mean(0), clear.ptp(0), np.ma.median(clear, 0)]
    np.testing.assert_allclose(found, np.ma.array(expected).filled(NAN), atol=1e-6)


def test_chosen_dates_are_filled_from_the_whole_series_by_elapsed_time():
    values = [[0, NAN, NAN, 1], [NAN, NAN, NAN, 2], [NAN, 5, NAN, NAN], [10, NAN, NAN, NAN]]
    series = stacked(scene(None, *values), dates="2021-01-01 2021-01-03 2021-01-08 2021-01-11")
    chosen = ["2021-01-11", "2021-01-03"]
    np.testing.assert_allclose(
        pixels(SelectDates(dates=chosen), series), [[2, 5, NAN, 2], [10, 5, NAN, 2]]
    )
    np.testing.assert_array_equal(
        pixels(SelectDates(dates=chosen, fill_gaps=False), series), values[1::2]
    )


def test_what_cannot_be_a_series_is_refused():
    three, march, june = (
        scene(None, [1], [2], [3]),
        scene("2021-03-01", [1]),
        scene("2021-06-01", [1]),
    )
    series = stacked(march, june)
    calibrated = scene("2021-06-01", [1], bands=[Band(name="B1", units="toa_reflectance")])
    raw = scene("2021-03-01", [1], bands=[Band(name="B1", units="dn")])
    for message, attempt in {
        "has no date": lambda: stacked(three),
        "only one date": lambda: stacked(march),
        "2 dates, for 1 image of 3 bands": lambda: stacked(three, dates="2021-01-01 2021-02-01"),
        "dated 2021-04-01": lambda: stacked(march, june, masks=[scene("2021-04-01", [0])]),
        "2 images and 1 mask": lambda: stacked(march, june, masks=[scene(None, [0])]),
        "same units": lambda: stacked(raw, calibrated),
        "Make a dated stack": lambda: pixels(Composite(), three),
        "runs from 2021-03-01": lambda: pixels(Composite(end="2020-01-01"), series),
        "no 'evi'": lambda: pixels(TimeStatistics(quantity="evi"), series),
        "nearest is 2021-06-01": lambda: pixels(SelectDates(dates=["2021-05-30"]), series),
    }.items():
        with pytest.raises(UnsuitableInput, match=message):
            attempt()
