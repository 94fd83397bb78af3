"""From a design, through labelling, to areas with intervals."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS, Workspace
from vereda.formats.maps import open_map

SLOW = {"timeout": JOB_TIMEOUT_MS}


@pytest.fixture
def mapped(project, landscape_files):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    scene = project.items("scenes")[0]["id"]
    job = project.run("classifications", scene_id=scene, method="mlc", bands=[3, 4])
    return job["results"][0]


def test_from_design_to_report(open_workspace, project, mapped, landscape_files):
    workspace = open_workspace("assess")
    page, truth = workspace.page, open_map(landscape_files.truth)
    workspace.button("Design a reference sample").click()
    expect(workspace.button("Draw 1,600 points")).to_be_visible()
    page.get_by_label("Or points").fill("20")  # too few for the usual floor, which gives way
    workspace.button("Draw 20 points").click()
    workspace.button("Label points").click(**SLOW)

    (sample,) = project.items("reference-samples")
    route = f"reference-samples/{sample['id']}/points"
    keys = {entry["name"]: str(key) for key, entry in enumerate(sample["classes"], 1)}
    names = [
        truth.info.legend[
            truth.read(truth.grid.pixel_at(one["lon"], one["lat"])).values.item()
        ].name
        for one in project.items(route)
    ]
    expect(page.get_by_role("heading", name="Point 1")).to_be_visible()
    view = page.get_by_role("application", name="The point", exact=True)
    frame, outline = view.bounding_box(), view.locator(".pixel-outline").bounding_box()
    for start, length in (("x", "width"), ("y", "height")):
        centre = frame[start] + frame[length] / 2
        assert outline[start] < centre < outline[start] + outline[length] < centre + 20

    workspace.press("u", "ArrowLeft", "n")
    page.keyboard.type("3 huts, unclear")
    workspace.press("Enter", "ArrowRight")
    workspace.press(*(keys[name] for name in names[1:]))
    expect(page.get_by_text("All your points are done")).to_be_visible()
    workspace.button("Back to the map").click()
    expect(workspace.region("Reference sample")).to_contain_text("19 labelled · 1 unsure")
    saved = [point["labels"][0] for point in project.items(route)]
    by_code = {entry["code"]: entry["name"] for entry in sample["classes"]}
    assert [by_code.get(label["code"]) for label in saved] == [None, *names[1:]]
    assert saved[0]["note"] == "3 huts, unclear"

    workspace.button("Settle 1 doubtful point").click()
    expect(workspace.region("Labels given")).to_contain_text("3 huts, unclear")
    workspace.press(keys[names[0]])
    workspace.button("Estimate the areas").click()
    expect(workspace.region("Reference sample")).to_contain_text("20 labelled")
    expect(workspace.region("Accuracy")).to_contain_text("Design-based", **SLOW)
    table = project.items("results")[-1]["table"]
    forest = next(area for area in table["areas"] if area["name"] == "Forest")
    expect(workspace.region("Areas in hectares")).to_contain_text(f"{forest['area_ha']:,.0f}")

    row = table["classes"].index("Forest")
    page.get_by_title("Forest mapped as Forest").get_by_role("button").click()
    expect(page.locator(".cell-point")).to_have_count(table["matrix"][row][row])

    workspace.step("Share")
    with page.expect_download(**SLOW) as report:
        workspace.button("Download the report").click()
    html = report.value.path().read_text("utf-8")
    assert "Olofsson" in html
    assert f"{forest['area_ha']:,.0f}" in html


def test_a_labeller_lands_in_labelling(page, http, project, mapped):
    account = {"name": f"labeller-{uuid.uuid4().hex[:6]}", "password": "long enough"}
    http.post("admin/users", json=account).raise_for_status()
    project.call("POST", "members", json={"name": account["name"], "role": "labeller"})
    project.run("reference-samples", map_id=mapped["id"], method="simple", size=5)
    page.request.post("/api/v1/session", data=account, headers={"X-Requested-With": "vereda"})
    answers = []
    page.on("response", lambda answer: answers.append(answer))
    page.goto(f"/#/projects/{project.id}")
    expect(page.get_by_role("heading", name="Point 1")).to_be_visible()
    Workspace(page).wait_for_tiles()
    with page.expect_response(re.compile("/points/1/label")):
        page.keyboard.press("2")
    page.reload()
    expect(page.get_by_role("heading", name="Point 2")).to_be_visible()
    assert not [one.url for one in answers if one.status >= 400 or "result" in one.url]
