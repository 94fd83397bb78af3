from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS
from vereda.simulate import simulate


def test_a_study_ends_in_its_table_and_one_of_its_maps_becomes_a_template(
    project, open_workspace, tmp_path
):
    simulate(side_px=128).save(tmp_path)
    project.add_scene(tmp_path / "image.tif")
    project.import_samples(tmp_path / "training.gpkg")
    test = project.call("POST", "sample-sets", json={"name": "Test", "purpose": "test"})
    uploads = project.upload(tmp_path / "test.gpkg")
    project.run(f"sample-sets/{test['id']}/imports", upload_ids=uploads, field="class")
    workspace = open_workspace("classify")
    page, workflows = workspace.page, workspace.region("Workflows")

    workspace.button("Workflows").click()
    workflows.get_by_role("button", name="Urban-rural frontier").click()
    page.get_by_label("Texture window").fill("5")
    workspace.button("Run").click()
    workspace.button("Show the map of With textures on Bands").click(timeout=JOB_TIMEOUT_MS)
    expect(page.get_by_text("Left out, for want of a pan band")).to_be_visible()

    workspace.region("Maps").get_by_role("button", name="How it was made").click()
    expect(workspace.region("Made from")).to_contain_text("Training")
    expect(workspace.region("Steps")).to_contain_text("Window5")
    workspace.button("Save as a template").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Textured")
    workspace.button("Save").click()

    workspace.button("Export, rename or delete Textured").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as a file").click()
    download.value.save_as(tmp_path / "Again.json")
    workspace.button("Cancel").click()
    workspace.upload("Import a template", tmp_path / "Again.json")
    workflows.get_by_role("button", name="Again").first.click()
    workspace.button("Run").click()
    expect(workspace.region("Maps")).to_contain_text("Again", timeout=JOB_TIMEOUT_MS)
    keys = {one["name"]: one["key"] for one in project.items("results")}
    assert keys["Again"] == keys["With textures (Urban-rural frontier)"]
