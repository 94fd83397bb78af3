"""Grown regions, typed places and published legends."""

import numpy as np
import pytest
import rasterio.features
import shapely
from rasterio.warp import transform, transform_geom


def test_a_grown_region_lies_on_one_true_class(stocked, landscape_files):
    sample = stocked.items("samples")[0]
    seed = shapely.geometry.shape(sample["geometry"]).centroid
    scene = stocked.python_client().project(stocked.id).scenes()[0]
    tight, loose = (scene.region(seed.x, seed.y, tolerance=t, radius_px=10) for t in (10, 100))
    assert 5 < tight["pixel_count"] < loose["pixel_count"]
    with rasterio.open(landscape_files.truth) as truth:
        outline = transform_geom("EPSG:4326", truth.crs, tight["geometry"])
        inside = rasterio.features.geometry_mask(
            [outline], truth.shape, truth.transform, invert=True
        )
        assert inside.sum() == tight["pixel_count"]
        # Not all: the simulated classes overlap in their spectra.
        assert np.bincount(truth.read(1)[inside]).max() >= 0.95 * inside.sum()
    stocked.get(f"layers/{scene.layer}/region", 422, lon=100, lat=40)


def test_an_easting_and_northing_become_degrees(stocked, landscape_files):
    with rasterio.open(landscape_files.image) as image:
        x, y = map(float, image.xy(10, 20))
        (lon,), (lat,) = transform(image.crs, "EPSG:4326", [x], [y])
    route = f"layers/{stocked.scene['layer']}/place"
    assert stocked.get(route, x=x, y=y) == pytest.approx({"lon": lon, "lat": lat})
    assert "easting first" in stocked.get(route, 422, x=y, y=x)["detail"]


def test_a_preset_adds_only_the_classes_that_are_missing(project):
    forest = project.post("classes", {"name": "FOREST", "code": 20, "colour": "#000000"})
    for _ in range(2):
        project.python_client().project(project.id).add_legend_preset("urban-rural")
    first, *added = project.items("classes")
    assert first == forest
    assert [entry["code"] for entry in added] == list(range(21, 29))
    subclasses = [entry["name"] for entry in added if entry["parent_id"] == forest["id"]]
    assert subclasses == ["Upland forest", "Riverine forest"]
    assert [len(preset["classes"]) for preset in project.get("legend/presets")] == [9, 8]
    assert "cerrado" in project.post("legend/presets/other", expect=404)["detail"]
