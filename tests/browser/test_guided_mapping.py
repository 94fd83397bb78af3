import re

from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS

PINK_PIXELS = """[...document.querySelectorAll(".recoloured canvas")]
    .flatMap(tile => new Uint32Array(tile.getContext("2d").getImageData(0, 0, 256, 256).data.buffer)
        .filter(colour => colour === 0xffd02fff).length)
    .reduce((a, b) => a + b, 0)"""


def test_a_map_is_made_without_samples(project, open_workspace, landscape_files):
    project.add_scene(landscape_files.image)
    project.add_classes("Water", "Forest", "Pasture")
    workspace = open_workspace("classify")
    page, button = workspace.page, workspace.button
    unassigned = page.get_by_role("status", name="Still unassigned")
    clusters = page.get_by_role("group", name="Clusters").get_by_role("button")
    button("Without training samples").click()
    button("Start guided mapping").click()
    expect(unassigned).to_contain_text("100.0%", timeout=JOB_TIMEOUT_MS)

    button("Threshold").click()
    page.get_by_label("To", exact=True).fill("1")
    page.wait_for_function(f"() => {PINK_PIXELS} > 0")
    everything = page.evaluate(f"() => {PINK_PIXELS}")
    page.get_by_label("To", exact=True).fill("0")
    page.wait_for_function(f"() => {PINK_PIXELS} < {everything}")
    workspace.choose("The pixels that pass", "Water")
    button("Apply").click()
    expect(unassigned).not_to_contain_text("100.0%")

    button("Cluster the rest").click()
    page.get_by_label("Clusters, at most").fill("3")
    button("Find clusters").click()
    expect(clusters).to_have_count(3, timeout=JOB_TIMEOUT_MS)
    clusters.first.click()
    workspace.press("2", "3", "Control+z")
    expect(clusters).to_contain_text(["Forest", re.compile(r"^Cluster 2[\d.]+%"), "Cluster 3"])
    clusters.nth(1).click()
    workspace.press("0", "0")
    expect(unassigned).to_contain_text("mixed")
    button("Done").click()

    button("Cluster the mixed").click()
    page.get_by_label("Clusters, at most").fill("2")
    button("Find clusters").click()
    expect(clusters).to_have_count(2)
    clusters.first.click()
    workspace.press("3", "3")
    expect(unassigned).to_have_text("0.0% of the scene is unassigned")
    button("Done").click()

    page.reload()
    page.get_by_role("button", name="2. Cluster the unassigned").click()
    expect(clusters).to_contain_text(["Forest", "(mixed)", "(mixed)"])
    workspace.click(workspace.from_centre(0, 0))
    expect(clusters.and_(page.locator("[aria-pressed=true]"))).to_have_count(1)
    button("Done").click()

    button("Correct by hand").click()
    workspace.draw_polygon([workspace.from_centre(*at) for at in ((0, 0), (80, 0), (80, 80))])
    expect(page.get_by_role("list", name="Polygons")).to_contain_text("Water")
    button("Done").click()
    button("Finish the map").click()
    areas = page.get_by_role("table", name="Class areas")
    expect(areas).to_contain_text("Pasture", timeout=JOB_TIMEOUT_MS)
    expect(areas).not_to_contain_text("Unclassified")
    (saved,) = project.items("procedures")
    assert [step["kind"] for step in saved["steps"]] == ["threshold", "cluster", "cluster", "edit"]
