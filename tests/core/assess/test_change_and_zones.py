import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import shapely
from affine import Affine
from pyproj import Geod

from tests.support.rasters import grid_of, map_of, samples_of
from vereda.assess.change import Change, change_matrix
from vereda.assess.zones import named_zones, zone_areas
from vereda.engine import Acquisition, ArrayRaster, Context, Grid, Legend, LegendClass, Window
from vereda.engine.grid import WGS84
from vereda.errors import UnsuitableInput
from vereda.formats.vectors import read_features


def legend_of(**codes):
    return Legend.of(LegendClass(code=c, name=name, colour="#009e73") for name, c in codes.items())


def moved(class_map, grid):
    return ArrayRaster(class_map.values, replace(class_map.info, grid=grid))


def names_on(class_map):
    block = class_map.read()
    codes = block.filled(0)[0].ravel()
    return [class_map.info.legend[code].name if code else None for code in codes]


def geodesic_ha(*box):
    outline = shapely.segmentize(shapely.box(*box), 0.01)
    return abs(Geod(ellps="WGS84").geometry_area_perimeter(outline)[0]) / 1e4


BEFORE = map_of([[1, 1, 1, 2, 2, 0]], legend_of(Forest=1, Pasture=2))
AFTER = map_of([[7, 1, 2, 7, 1, 1]], legend_of(PASTURE=1, Water=2, forest=7))


def test_classes_are_matched_by_name_and_not_by_code():
    table = change_matrix(BEFORE, AFTER)
    assert table.classes == ["Forest", "Pasture", "Water"]
    np.testing.assert_allclose(np.array(table.matrix_ha) / 0.09, [[1, 1, 1], [1, 1, 0], [0, 0, 0]])
    assert table.loss_ha == pytest.approx([0.18, 0.09, 0])
    assert table.gain_ha == pytest.approx([0.09, 0.09, 0.09])
    assert "counts as change: Water" in table.notes[0]
    assert "nodata on one of the maps: 0.09 ha" in table.notes[1]


def test_a_change_map_shows_every_pair_or_one_class():
    assert names_on(Change().run(Context(), BEFORE, AFTER)) == [
        *("Stable Forest", "Forest to Pasture", "Forest to Water"),
        *("Pasture to Forest", "Stable Pasture", None),
    ]
    assert names_on(Change(focus=["forest"]).run(Context(), BEFORE, AFTER)) == [
        *("Stable Forest", "Loss of Forest", "Loss of Forest"),
        *("Gain of Forest", "Stable other", None),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_map_without_names_is_matched_by_code(order):
    table = change_matrix(*[BEFORE, map_of([[1, 2, 2, 2, 2, 2]])][::order])
    assert table.classes == ["Forest", "Pasture"]
    assert np.array(table.matrix_ha)[(0, 1)[::order]] == pytest.approx(0.18)
    assert "matched by code" in table.notes[0]


def test_maps_that_cannot_be_compared_are_refused():
    with pytest.raises(UnsuitableInput, match="share no class"):
        change_matrix(BEFORE, map_of([[1] * 6], legend_of(Mata=1)))
    with pytest.raises(UnsuitableInput, match="no mapped pixel in common"):
        change_matrix(BEFORE, moved(AFTER, AFTER.grid.part(Window(50, 0, 1, 6))))
    with pytest.raises(UnsuitableInput, match="no class 'Ice'"):
        Change(focus=["Ice"]).run(Context(), BEFORE, AFTER)


def test_shifted_and_finer_grids_show_no_false_change():
    codes = np.random.default_rng(0).integers(1, 4, (20, 30))
    whole = map_of(codes)
    part = moved(map_of(codes[5:, 10:]), whole.grid.part(Window(5, 10, 15, 20)))
    table = change_matrix(whole, part)
    assert (table.changed_ha, table.total_ha) == (0, pytest.approx(300 * 0.09))
    assert not any("resampled" in note for note in table.notes)

    fine = codes.repeat(3, 0).repeat(3, 1)
    fine[0, 0] = fine[0, 0] % 3 + 1  # a clearing that the coarser grid would miss
    table = change_matrix(whole, moved(map_of(fine), grid_of(60, 90, size=10)))
    assert (table.changed_ha, table.total_ha) == pytest.approx((0.01, 54))
    assert "the earlier one" in table.notes[-1]


def test_areas_on_a_grid_in_degrees_are_geodesic():
    grid = Grid(WGS84, Affine(0.05, 0, 10, 0, -0.05, 62), 80, 40)
    codes = np.ones((80, 40))
    before, codes[:40] = moved(map_of(codes, legend_of(A=1, B=2)), grid), 2
    after = moved(map_of(codes, legend_of(A=1, B=2)), grid)
    lost = change_matrix(before, after).matrix_ha[0][1]
    assert lost == pytest.approx(geodesic_ha(10, 60, 12, 62), rel=1e-5)
    (zone,) = zone_areas(after, samples_of(grid, ("West", shapely.box(0, 20, 20, 80)))).zones
    expected = [geodesic_ha(10, 58, 11, 60), geodesic_ha(10, 60, 11, 61)]
    assert zone.areas_ha == pytest.approx(expected, rel=1e-5)


def test_zones_may_overlap_and_a_name_counts_its_ground_once():
    class_map = map_of([[1, 1, 2, 2], [1, 0, 2, 2]])
    zones = samples_of(
        class_map.grid,
        ("North", shapely.box(0, 0, 3, 1)),
        ("North", shapely.box(2, 0, 4, 1)),
        ("Park", shapely.box(1, 0, 3, 2)),
        ("Abroad", shapely.box(10, 10, 12, 12)),
        ("Well", shapely.Point(0.5, 0.5)),
    )
    table = zone_areas(class_map, zones, Context(block_px=2))
    found = {
        zone.name: (np.round(np.divide(zone.areas_ha, 0.09)).tolist(), zone.whole)
        for zone in table.zones
    }
    assert found == {"North": ([2, 2], True), "Park": ([1, 2], False)}
    assert table.notes == (
        "Left out, not polygons: 1 feature.",
        "Left out, with no mapped pixel: Abroad.",
        "Partly off the map or on nodata: Park.",
    )


def test_zones_are_named_by_any_field(tmp_path):
    square = shapely.geometry.mapping(shapely.box(0, 0, 1, 1))
    features = [
        {"type": "Feature", "geometry": square, "properties": {"IBGE": code}}
        for code in ("1500602", "007", None)
    ]
    path = tmp_path / "zones.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    zones = named_zones(read_features([path]), "ibge")
    assert [zone.name for zone in zones.legend.classes] == ["(no name)", "007", "1500602"]


def test_maps_in_the_wrong_order_are_pointed_out():
    old, new = (BEFORE.described(acquisition=Acquisition(date=date(y, 7, 1))) for y in (2010, 2020))
    assert "backwards" in " ".join(change_matrix(new, old).notes)
    assert "backwards" not in " ".join(change_matrix(old, new).notes)
