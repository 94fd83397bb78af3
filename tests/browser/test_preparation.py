"""Adding layers with operations, and registering one image to another."""

import rasterio
from affine import Affine
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS


def tick(workspace, label, option):
    field = workspace.page.get_by_role("combobox", name=label)
    field.press("ArrowDown")
    workspace.page.get_by_role("option", name=option).click()
    field.press("Escape")


def keep_layer(workspace, name):
    expect(workspace.page.get_by_text("The map shows a preview")).to_be_visible(
        timeout=JOB_TIMEOUT_MS
    )
    workspace.page.get_by_role("textbox", name="Name").fill(name)
    workspace.button("Keep layer").click()
    expect(workspace.button(f"Edit {name}")).to_be_attached(timeout=JOB_TIMEOUT_MS)


def test_layers_are_previewed_chained_classified_and_deleted(
    project, open_workspace, landscape_files
):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    workspace = open_workspace("imagery")
    page = workspace.page

    workspace.choose("Add a layer", "Calibrate to reflectance")
    expect(page.get_by_role("alert")).to_contain_text("no calibration constants")
    expect(workspace.button("Keep layer")).to_be_disabled()
    workspace.button("Close").click()

    workspace.choose("Add a layer", "Land and water")
    expect(page.locator(".leaflet-derived-pane img.leaflet-tile-loaded").first).to_be_attached(
        timeout=JOB_TIMEOUT_MS
    )
    assert project.items("results") == []
    keep_layer(workspace, "Water")

    workspace.choose("Add a layer", "Mask by a layer")
    tick(workspace, "Classes", "Water")
    keep_layer(workspace, "Dry land")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    with rasterio.open(download.value.path()) as dry, rasterio.open(landscape_files.truth) as truth:
        hidden, water = dry.read(1) == dry.nodata, truth.read(1) == 5
    assert hidden[water].mean() > 0.8 > 0.05 > hidden[~water].mean()

    page.get_by_role("button", name="Dry land", pressed=True).click()
    workspace.choose("Add a layer", "Choose bands")
    tick(workspace, "Bands", "Near infrared")
    keep_layer(workspace, "Infrared")
    workspace.button("Classify this").click()
    workspace.choose("Classification method", "Maximum likelihood")
    workspace.classify()
    class_map = [result for result in project.items("results") if result["kind"] == "map"][-1]
    assert class_map["recipe"]["steps"][0]["params"] == {"bands": [4]}

    workspace.step("Imagery")
    workspace.button("Edit Dry land").click()
    workspace.button("Delete").click()
    page.get_by_role("dialog", name="Dry land").get_by_role("button", name="Delete").click()
    expect(workspace.button("Edit Dry land")).not_to_be_attached()


def test_registration_by_clicks_and_by_correlation(
    project, open_workspace, landscape_files, tmp_path
):
    with rasterio.open(landscape_files.image) as image:
        moved = image.profile | {"transform": image.transform @ Affine.translation(12, -7)}
        values = image.read()
    with rasterio.open(tmp_path / "astray.tif", "w", **moved) as astray:
        astray.write(values)
    project.add_scene(tmp_path / "astray.tif")
    project.add_scene(landscape_files.image)
    workspace = open_workspace("imagery")
    page = workspace.page
    workspace.button("Register with control points").click()
    screen = page.get_by_role("dialog", name="Register an image")
    expect(screen.locator("img.leaflet-tile-loaded").first).to_be_visible()

    for x, y, slip in [(120, 220, 0), (340, 230, 0), (330, 430, 0), (130, 420, 20)]:
        for side, extra in (("Image to move, map", 0), ("Reference, map", slip)):
            screen.get_by_role("application", name=side).click(position={"x": x + extra, "y": y})
    expect(screen.get_by_role("note")).to_contain_text("over half a pixel", timeout=JOB_TIMEOUT_MS)
    workspace.button("Remove point 4").click()
    expect(screen.get_by_role("note")).to_contain_text("unchecked")

    for side in ("Image to move, map", "Reference, map"):
        screen.get_by_role("application", name=side).focus()
        workspace.press("c", "c")
    expect(workspace.button("Remove point 4")).to_be_attached()

    workspace.button("Find points automatically").click()
    workspace.button("Replace").click()
    expect(workspace.button("Remove point 64")).to_be_attached()
    expect(screen).to_contain_text("RMSE 0.00 px")
    workspace.button("Apply").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click(timeout=JOB_TIMEOUT_MS)
    with rasterio.open(download.value.path()) as registered:
        assert (registered.read() == values).all()
