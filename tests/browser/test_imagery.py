"""Bringing imagery in, and looking at it."""

import numpy as np
import rasterio
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS


def write_like(source, path, values):
    with rasterio.open(source) as image:
        grid = {"crs": image.crs, "transform": image.transform}
    count, height, width = values.shape
    with rasterio.open(path, "w", "GTiff", width, height, count, dtype=values.dtype, **grid) as out:
        out.write(values)
    return path


def test_an_upload_resumes_after_a_reload(open_workspace, landscape_files, tmp_path):
    values = np.random.default_rng(0).integers(1, 9999, (2, 1200, 1200), np.uint16)
    path = write_like(landscape_files.image, tmp_path / "large.tif", values)
    workspace = open_workspace("imagery")
    page = workspace.page
    page.route("**/uploads/*?offset=4194304", lambda route: route.abort())
    workspace.upload("Add a scene", path)
    expect(workspace.region("Jobs")).to_contain_text("Uploading 4.2 of 5.8 MB")

    page.reload()
    page.unroute_all()
    expect(page.get_by_text("The upload of large.tif was interrupted")).to_be_visible()
    offsets = []
    page.on("request", lambda sent: offsets.extend(sent.url.split("offset=")[1:]))
    workspace.upload("Add a scene", path)
    expect(workspace.region("Scenes")).to_contain_text("2 bands", timeout=JOB_TIMEOUT_MS)
    assert offsets == ["4194304"]


def test_band_files_stack_and_their_roles_give_presets(open_workspace, landscape_files, tmp_path):
    paths = [
        write_like(landscape_files.image, tmp_path / f"layer{n}.tif", np.full((1, 64, 64), n, "u1"))
        for n in (10, 8, 9)
    ]
    workspace = open_workspace("imagery")
    workspace.upload("Add a scene", *paths)
    expect(workspace.region("Scenes")).to_contain_text("3 bands", timeout=JOB_TIMEOUT_MS)
    for band, role in enumerate(("Red", "Green", "Blue"), 1):
        workspace.page.get_by_role("combobox", name=f"Role of band {band}").click()
        workspace.page.get_by_role("option", name=role, exact=True).click()
    workspace.choose("Band combination", "Natural colour")
    workspace.wait_for_tiles()

    workspace.button("Pixel").click()
    workspace.click(workspace.from_centre(0, 0))
    rows = workspace.region("Spectrum").get_by_role("row")
    expect(rows).to_have_text(["1 · Red8", "2 · Green9", "3 · Blue10"])


def test_the_address_holds_the_view(open_workspace, project, landscape_files):
    project.add_scene(landscape_files.image)
    workspace = open_workspace("imagery")
    workspace.choose("Band combination", "Colour infrared")
    workspace.wait_for_tiles()
    with workspace.page.expect_event("framenavigated"):
        workspace.drag(workspace.from_centre(0, 0), workspace.from_centre(60, 0))
    workspace.page.reload()
    workspace.wait_for_tiles()
    combination = workspace.page.get_by_role("combobox", name="Band combination")
    expect(combination).to_have_value("Colour infrared")
    west, _, east, _ = project.items("scenes")[0]["bounds"]
    assert workspace.on_screen((west + east) / 2, 0)[0] > workspace.from_centre(30, 0)[0]


def test_a_corrupt_file_is_named(open_workspace, tmp_path):
    path = tmp_path / "broken.tif"
    path.write_bytes(b"not an image")
    workspace = open_workspace("imagery")
    workspace.upload("Add a scene", path)
    expect(workspace.page.get_by_role("alert")).to_contain_text("broken.tif")
