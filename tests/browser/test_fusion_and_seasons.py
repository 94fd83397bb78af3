import numpy as np
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS
from tests.support.rasters import write_tiff
from vereda.formats.images import open_image
from vereda.fusion.degrade import degraded, scaled


def test_a_fusion_is_scored_and_swiped_against_resampling(
    project, open_workspace, landscape_files, tmp_path
):
    image = open_image([landscape_files.image])
    coarse = degraded(image, scaled(image.grid, 4), 4)
    project.add_scene(write_tiff(tmp_path / "colour.tif", coarse.read().floats(), coarse.grid))
    brightness = image.read().floats().mean(axis=0)
    project.add_scene(write_tiff(tmp_path / "pan.tif", brightness, image.grid))
    workspace = open_workspace("features")
    page = workspace.page

    workspace.button("Fuse with pan or radar").click()
    scores = page.get_by_role("table", name="Synthesis")
    expect(scores).to_be_visible(timeout=JOB_TIMEOUT_MS)

    def ergas(method):
        return float(scores.get_by_role("row", name=method).get_by_role("cell").nth(1).inner_text())

    assert ergas("Wavelet") < ergas("Resampling")
    swipe = page.get_by_role("slider", name="Swipe between Resampled and Fused: Wavelet")
    expect(swipe).to_be_visible()
    quarter = workspace.map.bounding_box()["width"] / 4
    workspace.drag(workspace.from_centre(0, 0), workspace.from_centre(-quarter, 0))
    expect(swipe).to_have_attribute("aria-valuenow", "25")


def test_pasted_dates_lead_to_signatures_and_one_click_uses_the_best(
    project, open_workspace, landscape_files, tmp_path
):
    image = open_image([landscape_files.image])
    season = np.array([1, 2.3, 3.2, 4, 3.5, 2.1], np.float32)[:, None, None]
    project.add_scene(
        write_tiff(tmp_path / "year.tif", season * image.read().floats()[3], image.grid)
    )
    project.import_samples(landscape_files.training)
    workspace = open_workspace("features")
    page = workspace.page

    workspace.button("Make a dated stack").click()
    page.get_by_label("Dates").fill("\n".join(f"15/{month}/2021" for month in range(1, 12, 2)))
    page.get_by_label("Dates").blur()
    workspace.button("Keep layer").click()
    workspace.button("Plot time signatures").click(timeout=JOB_TIMEOUT_MS)
    expect(page.get_by_role("img", name="each class through time")).to_be_visible(
        timeout=JOB_TIMEOUT_MS
    )
    workspace.button("Use these dates").click()
    expect(workspace.region("Classify").get_by_label("Image to classify").first).to_have_value(
        "4 best dates · Dated stack · year", timeout=JOB_TIMEOUT_MS
    )
    chosen = max(project.items("results"), key=lambda result: result["id"])
    assert [band["date"][5:7] for band in chosen["bands"]] == ["01", "03", "07", "11"]
