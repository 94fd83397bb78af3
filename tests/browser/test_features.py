from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS


def test_chosen_features_are_ranked_and_classified(project, open_workspace, landscape_files):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    workspace = open_workspace("features")
    page = workspace.page

    workspace.choose("Add a feature", "Spectral index")
    workspace.choose("Index", "MNDWI")
    expect(page.locator(".leaflet-derived-pane img").first).to_be_visible(timeout=JOB_TIMEOUT_MS)
    workspace.button("Add feature").click()
    expect(page.get_by_label("Use MNDWI")).to_be_checked()

    workspace.button("Find the best textures").click()
    winners = workspace.region("Best combination").get_by_role("figure")
    expect(winners).to_have_count(2, timeout=JOB_TIMEOUT_MS)
    names = winners.all_inner_texts()
    workspace.button("Add the winners").click()
    page.reload()
    expect(workspace.button("Added to the features")).to_be_disabled()

    workspace.button("Rank by separability").click()
    ranked = page.get_by_role("table", name="Each alone")
    for name in ("MNDWI", *names):
        expect(ranked).to_contain_text(name, timeout=JOB_TIMEOUT_MS)
    page.get_by_label(f"Use {names[0]}").uncheck()
    expect(page.get_by_text("have changed since this ranking")).to_be_visible()

    workspace.step("Classify")
    workspace.choose("Classification method", "Maximum likelihood")
    expect(workspace.region("Learns from")).to_contain_text("2 added features")
    workspace.classify()  # waits for the legend, which takes the ranking's place
    made = project.call("GET", f"results/{workspace.address()['map']}")
    used = [step["op"] for step in made["recipe"]["steps"] if step["id"].startswith("feature")]
    assert used == ["index", "glcm", "stack"]
