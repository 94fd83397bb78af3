"""The live preview, its suggestions, and the views of the samples."""

import re

import pytest
import shapely
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS

SLOW = {"timeout": JOB_TIMEOUT_MS}
TILES = """() => [...document.querySelectorAll(".leaflet-preview-pane img.leaflet-tile-loaded")]
    .map(tile => tile.src.match(/result-\\d+/)[0])"""


@pytest.fixture
def stocked(project, landscape_files):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    return project


def shown(page):
    """The results whose tiles are on the map."""
    return set(page.evaluate(TILES))


def wait_for_other_than(page, earlier):
    only_new = f"old => (now => now.length && !now.some(n => old.includes(n)))(({TILES})())"
    page.wait_for_function(only_new, arg=list(earlier), **SLOW)
    return shown(page)


def test_each_edit_repaints_and_the_old_picture_stays_meanwhile(stocked, open_workspace):
    workspace = open_workspace("samples")
    page, card = workspace.page, workspace.region("Live preview")
    expect(workspace.region("Classes")).to_contain_text(re.compile(r"\d px"), **SLOW)
    workspace.press("l")
    first = wait_for_other_than(page, [])
    expect(card).to_contain_text("Random forest, until Auto has chosen")
    score = card.get_by_role("status", name="Quick score")
    expect(score).to_contain_text(re.compile(r"not map accuracy\d+%"), **SLOW)

    held = []
    page.route("**/previews", lambda route: held.append(route))
    workspace.press("o")
    for right in (0, 30):
        with page.expect_request("**/previews"):
            workspace.click(workspace.from_centre(right, 0))
    assert shown(page) == first
    with page.expect_request("**/cancel") as cancelled, page.expect_response("**/previews") as old:
        held[0].continue_()
    assert cancelled.value.url.endswith(f"/jobs/{old.value.json()['id']}/cancel")
    page.unroute("**/previews")  # which lets the second one through
    second = wait_for_other_than(page, first)

    workspace.press("Control+z", "u")
    wait_for_other_than(page, second)
    expect(page.locator(".leaflet-uncertainty-pane img.leaflet-tile-loaded").first).to_be_attached()
    workspace.press("l")
    expect(page.locator(".leaflet-preview-pane img")).to_have_count(0)


def test_suggestions_are_stepped_through_by_key(stocked, open_workspace):
    workspace = open_workspace("samples")
    expect(workspace.region("Live preview")).to_be_visible()
    suggestion, views = workspace.page.get_by_role("status", name="Suggestion"), []
    for key, number in (("n", 1), ("n", 2), ("Shift+N", 1)):
        workspace.press(key)
        expect(suggestion).to_contain_text(re.compile(rf"Place {number} of 10.+ or .+\?"), **SLOW)
        expect(workspace.page.locator(".suggestion-ring")).to_be_in_viewport()
        views.append(workspace.address()["view"])
    assert views[0] == views[2] != views[1]


def test_table_leads_to_a_mislabelled_sample_and_names_problems(stocked, open_workspace):
    classes = {entry["name"]: entry["id"] for entry in stocked.items("classes")}
    water = next(id for name, id in classes.items() if "water" in name.lower())
    wrong = next(s for s in stocked.items("samples") if s["properties"]["class_id"] == water)
    odd = min(set(classes.values()) - {water})
    stocked.call("PATCH", f"classes/{odd}", json={"name": "<b>Odd</b>"})
    edits = {
        "update": [{"id": wrong["id"], "revision": 1, "class_id": odd}],
        "create": [{"class_id": water, "geometry": {"type": "Point", "coordinates": [10, 10]}}],
    }
    stocked.call("POST", "samples/edits", json=edits)
    workspace = open_workspace("samples")
    page = workspace.page
    workspace.button("Sample table").click()
    rows = page.get_by_role("table", name="Samples").locator("tbody tr")
    expect(rows.first).to_contain_text(re.compile("<b>Odd</b>.*looks like water", re.I), **SLOW)
    rows.first.click()
    expect(workspace.region("Selection")).to_be_visible()
    lat, lon, _ = map(float, workspace.address()["view"].split(","))
    assert shapely.geometry.shape(wrong["geometry"]).contains(shapely.Point(lon, lat))
    workspace.press("l")
    expect(workspace.map.locator(".doubt-mark.mislabelled").first).to_be_in_viewport()

    page.get_by_role("columnheader", name="Pixels").get_by_role("button").click()
    expect(rows.first.get_by_role("cell")).to_contain_text([re.compile("^0$"), "Off the scene"])


def test_signatures_scatter_and_separability(stocked, open_workspace):
    workspace = open_workspace("samples")
    page = workspace.page
    workspace.button("Class signatures").click()
    panel = page.get_by_role("complementary", name="Class signatures")
    panel.get_by_role("button", name=re.compile("water", re.I)).click(**SLOW)
    expect(panel.get_by_role("img", name="and its samples")).to_be_visible()

    panel.get_by_text("Scatter", exact=True).click()
    box = panel.locator(".scatter-plot .u-over").bounding_box(**SLOW)
    left, top = box["x"] + 2, box["y"] + box["height"] / 2
    workspace.drag((left, top), (left + box["width"] / 2, top + box["height"] / 2 - 2))
    marked = int(re.sub(r"\D", "", panel.get_by_role("status").inner_text()))
    expect(workspace.map.locator(".scatter-pixel")).to_have_count(marked)

    panel.get_by_text("Separability", exact=True).click()
    divergences = panel.get_by_role("table", name="Weakest pairs").locator("td:nth-child(2)")
    expect(divergences).to_have_count(6, **SLOW)
    values = list(map(int, divergences.all_inner_texts()))
    assert values == sorted(values)


@pytest.mark.parametrize("by", ["Whole polygons", "Blocks of ground"])
def test_split_moves_what_it_promised_and_can_be_undone(stocked, open_workspace, by):
    workspace = open_workspace("samples")
    page, total = workspace.page, len(stocked.items("samples"))

    def sizes():
        workspace.wait_until_saved()
        return {one["purpose"]: one["sample_count"] for one in stocked.items("sample-sets")}

    workspace.button("Split for testing").click()
    page.get_by_role("radio", name=by).check()
    counts = page.get_by_role("dialog").locator("[aria-busy=false] td:nth-child(3)")
    expect(counts.first).to_be_visible(**SLOW)
    promised = sum(map(int, counts.all_inner_texts()))
    assert total / 5 < promised < total / 2
    workspace.button("Split").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert sizes() == {"training": total - promised, "test": promised}
    with page.expect_response("**/samples/edits"):
        workspace.press("Control+z")
    assert sizes() == {"training": total, "test": 0}
