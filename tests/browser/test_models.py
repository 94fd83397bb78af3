from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS


def test_a_tree_is_read_cleaned_up_saved_and_applied(project, open_workspace, landscape_files):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    workspace = open_workspace("classify")
    page, maps = workspace.page, workspace.region("Maps")
    workspace.choose("Classification method", "Classification tree")
    page.get_by_role("switch", name="Tune").check()
    workspace.classify()

    workspace.button("Model").click()
    expect(workspace.region("Tuning")).to_contain_text("The best of 9 settings")
    expect(page.get_by_role("region", name="rules")).to_contain_text("≤")

    workspace.choose("Choose an operation", "Recode")
    first, second = (page.get_by_role("combobox", name="becomes").nth(n) for n in (0, 1))
    first.fill("Merged")
    second.fill("Merged")
    workspace.button("Keep map").click()
    expect(maps).to_contain_text("Recode", timeout=JOB_TIMEOUT_MS)
    workspace.button("Legend and areas").click()
    expect(page.get_by_role("table", name="Class areas")).to_contain_text("Merged")

    workspace.button("Models").click()
    workspace.button("Add a model").click()
    page.get_by_role("menuitem", name="Save the shown map's model").click()
    page.get_by_role("dialog").get_by_role("textbox", name="Name").fill("Dry season")
    workspace.button("Save").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert download.value.suggested_filename == "Dry-season.npz"
    workspace.button("Apply").click()
    expect(maps).to_contain_text("Dry season ·", timeout=JOB_TIMEOUT_MS)
