"""Imagery over REST and the client: uploads, corrections, the server's folder and STAC."""

import shutil

import numpy as np
import pytest

from tests.support import stac
from tests.support.api import Caller
from tests.support.data import real_data
from tests.support.products import landsat_level2, sentinel2_level2
from tests.support.rasters import write_tiff
from vereda.client.connection import JobFailed, ServerError
from vereda.engine import Window
from vereda_server.models import Scene
from vereda_server.plans import SceneSource

AREA = stac.GRID.part(Window(301, 501, 80, 100)).lonlat_bounds


@pytest.fixture
def remote(user):
    return user.python_client().create_project("Imagery")


@pytest.fixture
def opened(site):
    def open_scene(scene):
        with site.session() as session:
            row = session.get(Scene, scene.id)
            return SceneSource.of(row).open(site.files(row.project_id))

    return open_scene


@pytest.fixture
def catalogue(site, tmp_path, monkeypatch):
    with stac.catalogue(tmp_path) as served:
        monkeypatch.setattr(site.settings, "stac_catalogues", served.url)
        yield served


def test_an_mtl_stands_for_its_product_and_clouds_can_be_unmasked(remote, opened, tmp_path):
    scene = remote.add_scene(landsat_level2(tmp_path))
    assert (scene.mask_clouds, scene.acquisition["sun_elevation_deg"]) == (True, 55.5)
    assert (opened(scene).read().valid.sum(), scene.proposed_border) == (28 * 32, None)
    assert opened(scene.change(mask_clouds=False)).read().valid.sum() == 31 * 32


@pytest.mark.parametrize("packed", [False, True])
def test_a_safe_folder(remote, opened, tmp_path, packed):
    safe = sentinel2_level2(tmp_path / "in")
    path = shutil.make_archive(tmp_path / "safe", "zip", safe.parent) if packed else safe
    (scene,) = remote.add_scenes(path)
    assert scene.acquisition["sun_azimuth_deg"] == 55
    np.testing.assert_allclose(opened(scene).select(["red"]).read().values, 0.05, rtol=1e-6)


def test_a_border_is_proposed_until_the_user_decides(remote, opened, tmp_path):
    values = np.full((4, 40, 40), 9, "u2")
    values[:, :, :10] = 0
    scene = remote.add_scene(write_tiff(tmp_path / "a.tif", values))
    assert (scene.border, scene.proposed_border, opened(scene).read().valid.mean()) == (0, 0, 0.75)
    scene = scene.change(border=None, sensor="quickbird")
    assert (scene.border, scene.proposed_border, opened(scene).read().valid.mean()) == (
        None,
        None,
        1,
    )
    assert scene.bands[3]["role"] == "nir"
    with pytest.raises(ServerError, match="5 bands"):
        scene.change(sensor="rapideye")


def test_a_missing_crs_is_asked_for_and_the_upload_kept(project, tmp_path):
    body = {"upload_ids": project.upload(write_tiff(tmp_path / "a.tif", np.ones((4, 4)), crs=None))}
    assert "no coordinate system" in project.job("scenes", body, "failed")["error"]
    project.job("scenes", body | {"crs": "EPSG:32722"})
    assert project.items("scenes")[0]["crs"] == "EPSG:32722"


@pytest.mark.parametrize(
    ("name", "bands"),
    [
        ("amazon-tm", [7, 1]),
        ("colombia-c2", [7]),
        ("sinop-modis", [12]),
        ("costa-rica-tm", [1, 1, 4, 4]),
    ],
)
def test_real_folders(remote, name, bands):
    assert [len(scene.bands) for scene in remote.add_scenes(real_data(name))] == bands


def test_only_an_administrator_imports_and_only_from_the_folder(
    app, site, remote, tmp_path, monkeypatch
):
    mtl = landsat_level2(tmp_path / "shared")
    outside = write_tiff(tmp_path / "private.tif", np.ones((4, 4), "u1"))
    monkeypatch.setattr(site.settings, "import_dir", mtl.parent)
    with pytest.raises(ServerError, match="administrator"):
        remote.add_server_files(mtl.name)
    admin = Caller.new_user(app, admin=True).new_project()
    assert mtl.name in [entry["name"] for entry in admin.items("scene-sources/folder")]
    admin.job("scene-sources/folder/import", {"paths": [mtl.name]})
    assert mtl.exists()
    assert len(admin.items("scenes")[0]["bands"]) == 5

    (mtl.parent / "link.tif").symlink_to(outside)
    admin.get("scene-sources/folder?path=..", 404)
    for path in ("../private.tif", str(outside), "link.tif"):
        admin.post("scene-sources/folder/import", {"paths": [path]}, 404)
    admin.job("scene-sources/folder/import", {"paths": [""]}, "failed")


def test_stac_search_and_windowed_import(remote, project, opened, catalogue):
    def search(bounds=AREA, **query):
        return remote.search_stac(catalogue.url, "sentinel-2-l2a", bounds, **query)

    titles = project.get("scene-sources/stac/collections", catalogue=catalogue.url)
    assert titles == {"sentinel-2-l2a": "Sentinel-2 Level-2A"}
    assert [item["date"] for item in search(max_cloud_percent=20)] == ["2023-08-01", "2023-06-01"]
    assert [item["date"] for item in search(start="2023-06-15", end="2023-07-01")] == ["2023-07-01"]
    assert search((0, 0, 1, 1)) == []

    image = opened(remote.add_stac_item(search()[0]))
    assert [band.role for band in image.bands] == ["red", "swir1", "quality"]
    window = stac.GRID.locate(image.grid)
    assert window == Window(300, 500, 82, 102)
    block, coarse = image.read(), np.kron(catalogue.layers["scl"], np.ones((2, 2)))
    np.testing.assert_allclose(
        block.values[0], catalogue.layers["red"][window.slices] / 1e4 - 0.1, 1e-5
    )
    np.testing.assert_array_equal(block.valid, coarse[window.slices] == 4)
    fetched = sum(size for path, size in catalogue.sent if path == "/red.tif")
    assert fetched < catalogue.layers["red"].nbytes / 8


def test_stac_reaches_only_listed_hosts(remote, site, catalogue, tmp_path, monkeypatch):
    def search(address=catalogue.url):
        return remote.search_stac(address, "sentinel-2-l2a", AREA)

    with stac.catalogue(tmp_path) as other:
        item = search()[0]
        with pytest.raises(ServerError, match="not listed"):
            search(other.url)
        for link in (f"{other.url}/search", str(tmp_path / "red.tif")):
            catalogue.next_page = link
            with pytest.raises(ServerError, match=r"not a listed host|web address"):
                search()
        catalogue.next_page = None
        for href in (
            f"{other.url}/red.tif",
            str(tmp_path / "red.tif"),
            (tmp_path / "red.tif").as_uri(),
        ):
            catalogue.hrefs["red"] = href
            with pytest.raises(JobFailed, match=r"not a listed host|web address"):
                remote.add_stac_item(item)
        catalogue.hrefs.clear()
        catalogue.redirects["/red.tif"] = f"{other.url}/red.tif"
        with pytest.raises(JobFailed, match="not a listed host"):
            remote.add_stac_item(item)
        assert not other.sent

        monkeypatch.setattr(site.settings, "stac_asset_hosts", other.url)
        assert len(remote.add_stac_item(item).bands) == 3
