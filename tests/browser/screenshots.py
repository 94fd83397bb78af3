"""Follows the tutorial, and retakes the pictures in docs: python -m tests.browser.screenshots"""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Workspace
from tests.support.programs import require
from tests.support.servers import vereda_server
from vereda.client import Client
from vereda.simulate import simulate

PICTURES = Path(__file__).parents[2] / "docs" / "images"
PATIENCE_MS = 600_000  # a fresh checkout compiles the kernels first


def take(workspace, name):
    page = workspace.page
    expect(workspace.region("Jobs")).to_be_empty()
    page.mouse.move(600, 20)
    page.wait_for_timeout(1000)  # for tooltips to close and buttons to settle
    workspace.wait_for_tiles()
    Image.open(io.BytesIO(page.screenshot())).save(PICTURES / name, quality=80, optimize=True)


def draw_a_sample(workspace):
    workspace.step("Samples")
    workspace.page.locator(".class-row").get_by_text("Forest", exact=True).click()
    workspace.press("r")
    workspace.click(workspace.from_centre(-170, 130), workspace.from_centre(-155, 145))
    workspace.wait_until_saved()
    take(workspace, "tutorial-samples.webp")
    workspace.press("Escape")


def classify(workspace):
    workspace.step("Classify")
    workspace.choose("Classification method", "Maximum likelihood")
    workspace.region("Classify").get_by_role("button", name="Classify", exact=True).click()
    expect(workspace.page.get_by_role("table", name="Class areas")).to_be_visible()
    take(workspace, "tutorial-map.webp")
    workspace.step("Assess")
    expect(workspace.page.get_by_role("table", name="Error matrix")).to_be_visible()
    workspace.press("z")
    take(workspace, "workspace.png")


def label(workspace, server):
    """The simulation's own classes stand in for the reader's eye."""
    page = workspace.page
    workspace.button("Design a reference sample").click()
    page.get_by_label("Floor").fill("15")
    page.get_by_label("Or points").fill("120")
    workspace.button("Draw 120 points").click()
    workspace.button("Label points").click()
    expect(page.get_by_role("heading", name="Point 1")).to_be_visible()
    for view in page.get_by_role("dialog").get_by_role("application").all():
        expect(view.locator(".leaflet-tile-loaded").first).to_be_attached()
    expect(page.get_by_role("dialog").locator(".uplot")).to_have_count(2)
    take(workspace, "tutorial-labelling.webp")
    workspace.button("Back to the map").click()

    truth = simulate().truth
    project_id = int(re.search(r"projects/(\d+)", page.url)[1])
    (sample,) = Client(server.url, server.token).project(project_id).reference_samples()
    for point in sample.points():
        code = truth.read(truth.grid.pixel_at(point["lon"], point["lat"])).values.item()
        sample.label(point["number"], truth.info.legend[code].name)
    page.reload()


def report(workspace):
    workspace.button("Estimate").click()
    expect(workspace.region("Accuracy")).to_contain_text("Design-based")
    workspace.press("z")
    take(workspace, "tutorial-areas.webp")
    workspace.step("Share")
    with workspace.page.expect_download():
        workspace.button("Download the report").click()


def main():
    expect.set_options(timeout=PATIENCE_MS)
    with (
        tempfile.TemporaryDirectory() as folder,
        vereda_server(Path(folder), "--demo") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=require("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 800})
        page.set_default_timeout(PATIENCE_MS)
        workspace = Workspace(page)
        workspace.sign_in(server)
        page.get_by_text("Simulated landscape", exact=True).click()
        workspace.wait_for_tiles()
        draw_a_sample(workspace)
        classify(workspace)
        label(workspace, server)
        report(workspace)


if __name__ == "__main__":
    main()
