import pyogrio
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS


def test_segments_are_tried_picked_classified_and_exported(
    project, open_workspace, landscape_files, tmp_path
):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    samples = len(project.items("samples"))
    workspace = open_workspace("classify")
    page, objects = workspace.page, workspace.region("Objects")
    outlines = page.locator(".leaflet-segments-pane img").last

    workspace.button("Objects").click()
    workspace.button("Segment the image").click()
    expect(objects).to_contain_text("Default", timeout=JOB_TIMEOUT_MS)
    first = outlines.get_attribute("src", timeout=JOB_TIMEOUT_MS).split("/tiles/")[0]
    with page.expect_response(lambda sent: "/tiles/" in sent.url and first not in sent.url):
        objects.get_by_label("Scale value").fill("90")
    workspace.button("Segment the whole scene").click()
    expect(objects.get_by_role("combobox", name="Segmentation", exact=True)).to_have_value(
        "Multiresolution, scale 90", timeout=JOB_TIMEOUT_MS
    )

    workspace.button("Pick samples").click()
    for _ in range(2):  # the second click finds the sample that the first made
        with page.expect_response(lambda sent: "/segment?" in sent.url):
            workspace.click(workspace.from_centre(10, 10))
        expect(workspace.button("Undo")).to_be_enabled()
        workspace.wait_until_saved()
        assert len(project.items("samples")) == samples + 1
    with page.expect_response(lambda sent: sent.url.endswith("/samples/edits")):
        workspace.button("Undo").click()
    assert len(project.items("samples")) == samples

    workspace.choose("Classify objects", "On the attribute table")
    workspace.choose("Object classifier", "Classification tree")
    workspace.button("Make the object map").click()
    expect(page.get_by_role("table", name="Class areas")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    with page.expect_download(timeout=JOB_TIMEOUT_MS) as download:
        workspace.button("Export polygons").click()
    download.value.save_as(tmp_path / "objects.gpkg")
    assert {"class", "brightness"} <= set(pyogrio.read_info(tmp_path / "objects.gpkg")["fields"])
    workspace.step("Assess")
    expect(workspace.region("Assess")).to_contain_text("Cross-validated")
