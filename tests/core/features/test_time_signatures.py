import csv
from datetime import date

import numpy as np
import pyogrio
import pytest
import rasterio
import rasterio.warp
import shapely
from rasterio.features import geometry_mask

from tests.support.data import real_data
from tests.support.rasters import image_of, samples_of
from vereda.engine import Context, Samples
from vereda.engine.grid import WGS84
from vereda.features.dated_stack import DatedStack
from vereda.features.time_signatures import TimeSignatures
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples


def monthly(values):
    dates = [f"2021-{month + 1:02}-01" for month in range(len(values))]
    return DatedStack(dates=dates).run(Context(), [image_of(values)])


def assert_signature(found, plots):
    """`plots` is (plot, date), masked where a plot is not seen."""
    expected = [
        np.percentile(seen.compressed(), [25, 50, 75]) if seen.count() else [np.nan] * 3
        for seen in plots.T
    ]
    quartiles = np.array([found.lower_quartile, found.median, found.upper_quartile], float)
    np.testing.assert_allclose(quartiles.T, expected, atol=1e-6)
    assert found.plots == plots.count(axis=0).tolist()
    medians = np.ma.masked_invalid(expected)[:, 1]
    summary = (found.minimum, found.maximum, found.mean, found.amplitude)
    assert summary == pytest.approx(
        (medians.min(), medians.max(), medians.mean(), medians.ptp()), abs=1e-6
    )


def test_the_season_rule_goes_round_the_year_and_avoids_cloud():
    crop = [9, 8, 5.2, 3, 2, 1, 2, 3, 4.9, 7, 8, 8.5]
    values = np.array([[crop, [7] * 12] * 5], float).transpose(2, 0, 1)
    values[[0, 1], :, 3:] = np.nan  # January and February are 30% clear
    series = monthly(values)
    samples = samples_of(
        series.grid, ("crop", shapely.Point(0.5, 0.5)), ("forest", shapely.Point(1.5, 0.5))
    )
    table = TimeSignatures().run(Context(), series, samples)
    assert table.clear_shares[:3] == [0.3, 0.3, 1]
    assert [(best.date.month, best.reason) for best in table.best_dates] == [
        (3, "crop falling through its mean"),
        (6, "crop at its minimum"),
        (9, "crop rising through its mean"),
        (12, "crop at its maximum (nearest clear date)"),
    ]


def test_the_separability_rule_finds_the_dates_on_which_classes_differ():
    values = np.random.default_rng(0).normal(size=(8, 30, 30))
    values[2, :10] += 6  # only March tells the first class from the others
    values[5, 10:20] += 6  # and only June the second from the third
    series = monthly(values)
    strips = [(n + 1, shapely.box(0, 10 * n, 30, 10 * n + 10)) for n in range(3)]
    rule = TimeSignatures(rule="separability", count=3)
    table = rule.run(Context(), series, samples_of(series.grid, *strips))
    assert {3, 6} < {best.date.month for best in table.best_dates}


def test_signatures_of_a_crop_year_in_mato_grosso():
    folder = real_data("mato-grosso-modis")
    timeline = (folder / "timeline.txt").read_text()
    with (folder / "samples.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["from"] == "2011-09-01"]
    lon, lat = ([float(row[axis]) for row in rows] for axis in ("longitude", "latitude"))
    labels = np.array([row["label"] for row in rows])
    series = DatedStack(dates=timeline).run(Context(), [open_image([folder / "ndvi.tif"])])
    samples = Samples.labelled(shapely.points(lon, lat), labels.tolist(), WGS84)
    table = TimeSignatures(start="2011-09-01", end="2012-09-01").run(Context(), series, samples)

    with rasterio.open(folder / "ndvi.tif") as source:
        places = zip(*rasterio.warp.transform(WGS84, source.crs, lon, lat), strict=True)
        values = np.ma.array(list(source.sample(places, masked=True)))
    in_year = ["2011-09-01" <= day <= "2012-09-01" for day in timeline.split()]
    by_name = {signature.name: signature for signature in table.classes}
    assert by_name.keys() == set(labels)
    for name, signature in by_name.items():
        assert_signature(signature, values[labels == name][:, in_year])
    assert by_name["Forest"].amplitude < 0.35 < 0.6 < by_name["Soybean-cotton"].amplitude


def test_signatures_of_parcels_under_cloud_in_slovenia():
    folder = real_data("slovenia-s2")
    ndvi, mask = (open_image([folder / name]) for name in ("ndvi.tif", "cloud_mask.tif"))
    series = DatedStack().run(Context(), [ndvi], [mask])
    with (
        rasterio.open(folder / "ndvi.tif") as source,
        rasterio.open(folder / "cloud_mask.tif") as c,
    ):
        values = np.ma.array(source.read().astype(float), mask=c.read() == 1)
    _, _, shapes, (codes,) = pyogrio.raw.read(folder / "LULC.gpkg", columns=["LULC_ID"])
    parcels = shapely.from_wkb(shapes)
    inside = np.array([~geometry_mask([one], source.shape, source.transform) for one in parcels])
    kept = inside.any(axis=(1, 2))  # slivers that hold no pixel centre have a rule of their own
    means = np.ma.array([values[:, pixels].mean(axis=1) for pixels in inside[kept]])
    samples = read_samples(folder / "LULC.gpkg", "LULC_ID").subset(kept)
    table = TimeSignatures().run(Context(), series, samples)
    assert len(table.classes) >= 4
    for signature in table.classes:
        assert_signature(signature, means[codes[kept] == signature.code])

    with (folder / "dates.csv").open() as file:
        listed = list(csv.DictReader(file))
    assert table.dates == [date.fromisoformat(row["time"][:10]) for row in listed]
    clear = [1 - float(row["cloud_fraction"]) for row in listed]
    assert table.clear_shares == pytest.approx(clear, abs=1e-3)
    usable = {day for day, share in zip(table.dates, clear, strict=True) if share >= 0.8}
    assert len({best.date for best in table.best_dates} & usable) == 4
