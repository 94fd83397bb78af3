"""Products, corrections, catalogues and the server's folder, in the Imagery step."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS
from tests.support import servers, stac
from tests.support.products import landsat_level2, sentinel2_level2
from tests.support.rasters import write_tiff
from vereda.engine import Window


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its own, because sources of imagery are settings."""
    folder, shared = tmp_path_factory.mktemp("server"), tmp_path_factory.mktemp("shared")
    sentinel2_level2(shared / "2023")
    with stac.catalogue(folder) as catalogue:
        settings = {"VEREDA_STAC_CATALOGUES": catalogue.url, "VEREDA_IMPORT_DIR": shared}
        with servers.vereda_server(folder, environment=settings) as started:
            yield started


def test_a_product_is_recognised_and_can_be_corrected(open_workspace, project, tmp_path):
    workspace = open_workspace("imagery")
    page = workspace.page
    workspace.upload("Add a scene", *landsat_level2(tmp_path).parent.iterdir())
    expect(workspace.region("Scenes")).to_contain_text(
        "2020-08-14 · 5 bands", timeout=JOB_TIMEOUT_MS
    )
    page.get_by_role("switch", name="Mask cloud").click()
    expect(page.get_by_role("switch", name="Mask cloud")).not_to_be_checked()

    page.get_by_role("button", name="Edit LC08").click()
    expect(page.get_by_label("Sun elevation")).to_have_value("55.5")
    expect(page.get_by_label("Scale of band 1")).to_have_value("0.0000275")
    page.get_by_label("Offset of band 1").fill("-0.1")
    workspace.button("Save").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    (scene,) = project.items("scenes")
    assert ([band["offset"] for band in scene["bands"]][:2], scene["mask_clouds"]) == (
        [-0.1, -0.2],
        False,
    )


def test_a_bare_image_is_asked_about(open_workspace, project, tmp_path):
    values = np.random.default_rng(0).integers(1, 999, (4, 64, 64), "u2")
    values[:, :, :12] = 0
    workspace = open_workspace("imagery")
    workspace.upload("Add a scene", write_tiff(tmp_path / "bare.tif", values, crs=None))
    workspace.page.get_by_label("Coordinate system").fill("EPSG:32722", timeout=JOB_TIMEOUT_MS)
    workspace.button("Add the scene").click()
    workspace.button("Mask the border").click()
    expect(workspace.button("It is data")).to_be_hidden()
    workspace.choose("Sensor preset", "QuickBird")
    expect(workspace.page.get_by_role("combobox", name="Role of band 4")).to_have_value(
        "Near infrared"
    )
    assert project.items("scenes")[0]["border"] == 0


def test_a_catalogue_and_the_servers_folder(open_workspace):
    workspace = open_workspace("imagery")
    page = workspace.page
    workspace.button("Search a catalogue").click()
    area = stac.GRID.part(Window(0, 0, 100, 100)).lonlat_bounds
    for side, degrees in zip(("West", "South", "East", "North"), area, strict=True):
        page.get_by_label(f"{side} (°)").fill(f"{degrees:.5f}")
    workspace.button("Search").click()
    expect(page.get_by_role("dialog").get_by_role("row")).to_have_count(3)
    workspace.button("Add S2A_2023-06-01_L2A").click()
    expect(workspace.region("Scenes")).to_contain_text(
        "2023-06-01 · 3 bands", timeout=JOB_TIMEOUT_MS
    )

    workspace.button("Add from the server").click()
    workspace.button("2023/").click()
    page.get_by_role("checkbox", name="S2A_MSIL2A").check()
    workspace.button("Add").click()
    expect(workspace.region("Scenes")).to_contain_text(
        "2023-08-21 · 4 bands", timeout=JOB_TIMEOUT_MS
    )
