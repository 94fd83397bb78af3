import numpy as np
import pyogrio.raw
import pytest
import rasterio
import shapely

from tests.support.tiles import middle_tile, picture
from vereda.client.connection import JobFailed, ServerError
from vereda.segment import preview


@pytest.fixture
def client(stocked):
    return stocked.python_client().project(stocked.id)


def middle_of(result):
    return np.mean(np.reshape(result.bounds, (2, 2)), axis=0).tolist()


def test_objects_are_outlined_picked_classified_assessed_and_exported(client, stocked, tmp_path):
    (scene,) = client.scenes()
    segments = client.segment(scene, scale=90)
    lon, lat = middle_of(segments)
    z, x, y = middle_tile(segments.tilejson()).values()
    tile = stocked.request("GET", f"layers/{segments.layer}/tiles/{z}/{x}/{y}.png")
    assert 0.01 < (picture(tile.content)[..., 3] > 200).mean() < 0.4

    outline = shapely.geometry.shape(client.segment_at(segments, lon, lat))
    assert outline.is_valid
    assert outline.intersects(shapely.Point(lon, lat).buffer(1e-7))
    with pytest.raises(ServerError, match="no segment here"):
        client.segment_at(segments, lon + 5, lat)
    with pytest.raises(ServerError, match="has no segments"):
        client.segment_at(scene, lon, lat)

    made = client.classify_objects(scene, segments, "table", "tree", ["mean", "area"])
    assert made.areas().total_ha > 0
    assert made.assess().basis == "cross_validated"
    with pytest.raises(ServerError, match="kind segments"):
        client.classify_objects(scene, made)

    path = client.export_objects(segments, tmp_path / "objects.gpkg", made)
    about, _, binary, values = pyogrio.raw.read(path)
    fields = dict(zip(about["fields"], values, strict=True))
    assert fields["area_m2"].sum() / 1e4 == pytest.approx(made.areas().total_ha)
    inside = shapely.get_coordinates(shapely.point_on_surface(shapely.from_wkb(binary)))[:50]
    with rasterio.open(made.download(tmp_path / "map.tif")) as file:
        names = {entry["code"]: entry["name"] for entry in made.legend}
        assert [names[code] for (code,) in file.sample(inside)] == fields["class"][:50].tolist()


def test_a_preview_segments_only_the_view_and_asks_to_zoom_in(client, monkeypatch):
    (scene,) = client.scenes()
    lon, lat = middle_of(scene)
    monkeypatch.setattr(preview, "MAX_VIEW_PIXELS", 10_000)
    view = client.segment(scene, bbox=(lon, lat, lon + 0.005, lat + 0.005))
    assert view.live
    assert view.bounds[2] - view.bounds[0] < 0.03
    assert client.segment_at(view, lon, lat)["type"] == "Polygon"
    assert not client.results("segments")
    with pytest.raises(JobFailed, match="Zoom in"):
        client.segment(scene, bbox=(-500, -90, 500, 90))
    with pytest.raises(JobFailed, match="out of view"):
        client.segment(scene, bbox=(lon + 9, lat, lon + 10, lat + 1))
