from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS
from vereda.simulate import simulate


def test_auto_explains_itself_and_a_compared_map_swipes_against_it(
    project, open_workspace, tmp_path
):
    simulate(side_px=128).save(tmp_path)
    project.add_scene(tmp_path / "image.tif")
    project.import_samples(tmp_path / "training.gpkg")
    workspace = open_workspace("classify")
    page = workspace.page
    expect(page.get_by_role("combobox", name="Classification method")).to_have_value("Auto")
    workspace.classify()
    expect(workspace.region("What Auto chose")).to_contain_text("a plain forest")

    workspace.button("Edit the recipe").click()
    page.get_by_label("Sigma").fill("1")
    workspace.button("Make a new map").click()
    expect(workspace.region("Maps")).to_contain_text("Auto, edited", timeout=JOB_TIMEOUT_MS)
    (edited,) = (one for one in project.items("results") if one["name"] == "Auto, edited")
    assert edited["recipe"]["steps"][-1]["params"]["sigma"] == 1

    workspace.button("Compare methods").click()
    page.get_by_label("Multi-scale features").uncheck()
    page.get_by_label("Also combine the classifiers by vote").check()
    workspace.button("Compare").click()
    page.get_by_role("button", name="Make the map of Vote on Bands").click(timeout=JOB_TIMEOUT_MS)
    expect(page.get_by_role("table", name="Paired tests").locator("tbody tr")).to_have_count(3)
    expect(workspace.button("Show the map of Vote on Bands")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    workspace.region("Maps").get_by_role("combobox").click()
    page.get_by_role("option", name="Auto ·").click()
    expect(page.get_by_role("slider", name="Swipe between Auto and Vote on Bands")).to_be_visible()
