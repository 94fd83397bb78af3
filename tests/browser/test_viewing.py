"""Ways of looking at the imagery."""

import re

import rasterio
from playwright.sync_api import expect


def test_go_to_a_place_inspect_it_and_compare_two_pictures(
    open_workspace, project, landscape_files
):
    for date in ("2020-06-01", "2021-06-01"):
        project.add_scene(landscape_files.image)
        project.call("PATCH", f"scenes/{project.items('scenes')[-1]['id']}", json={"date": date})
    workspace = open_workspace("imagery")
    page = workspace.page
    workspace.wait_for_tiles()
    with rasterio.open(landscape_files.image) as image:
        x, y = image.xy(40, 70)
    workspace.press("g")
    page.get_by_role("textbox", name="Coordinates").fill(f"{x} {y}")
    workspace.press("Enter")
    expect(page.get_by_text("Row 40, column 70")).to_be_visible()
    workspace.button("Values by date").click()
    dates = [re.compile("2020-06-01"), re.compile("2021-06-01")]
    expect(workspace.region("Through time").get_by_role("row")).to_have_text(dates)
    workspace.button("Hide the inspector").click()

    workspace.button("Layers").click()
    page.get_by_label("Base map", exact=True).check()
    expect(page.get_by_placeholder("Choose a source")).to_be_visible()
    expect(page.locator(".leaflet-base-pane img")).to_have_count(0)
    workspace.button("Layers").click()

    workspace.press("s")
    expect(
        page.get_by_role("slider", name=re.compile("Swipe between Colour infrared"))
    ).to_be_visible()
    expect(page.locator(".leaflet-picture-pane img").first).to_have_attribute(
        "src", re.compile("bands=4,3,2")
    )

    workspace.press("d")
    linked = page.get_by_role("application", name="Linked view")
    expect(linked.locator("img").first).to_be_attached()
    before = workspace.address()["view"]
    linked.press("ArrowRight")
    page.wait_for_function("view => !location.hash.includes(view)", arg=before)
    workspace.button("Back to one picture").click()
    expect(linked).to_have_count(0)
