from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS
from vereda.simulate import simulate


def test_a_project_is_exported_and_imported_as_a_new_one(project, open_workspace, tmp_path):
    simulate(side_px=128).save(tmp_path)
    project.add_scene(tmp_path / "image.tif")
    project.import_samples(tmp_path / "training.gpkg")
    workspace = open_workspace("samples")
    page = workspace.page
    workspace.button("Export or import the project").click()
    with page.expect_download(timeout=JOB_TIMEOUT_MS) as download:
        page.get_by_role("dialog").get_by_role("button", name="Export", exact=True).click()
    download.value.save_as(tmp_path / "moved.vereda.zip")

    page.goto("/#/")
    workspace.upload("Import a project", tmp_path / "moved.vereda.zip")
    expect(page.get_by_text("moved.vereda.zip is imported")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    assert f"/projects/{project.id}?" not in page.url
    expect(page.get_by_role("banner")).to_contain_text("test_a_project_is_exported")
    workspace.wait_for_tiles()
    workspace.step("Samples")
    expect(page.get_by_text("Regrowth").first).to_be_visible()
