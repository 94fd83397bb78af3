"""From nothing to an assessed map, in the browser."""

import csv
import re

import pyogrio.raw
import rasterio
import shapely
from playwright.sync_api import expect
from rasterio.warp import transform_geom

from tests.browser.driver import JOB_TIMEOUT_MS, Workspace


def plots(path, class_name):
    """The corners, in degrees, of the simulated scene's plots of one class."""
    meta, _, geometries, (names,) = pyogrio.raw.read(path)
    shapes = shapely.from_wkb(geometries[names == class_name])
    return [transform_geom(meta["crs"], "EPSG:4326", s)["coordinates"][0][:4] for s in shapes]


def read_matrix(page):
    matrix = page.get_by_role("table", name="Error matrix")
    expect(matrix).to_be_visible(timeout=JOB_TIMEOUT_MS)
    rows = matrix.locator("tbody tr").all()
    return [
        [int(text.replace(",", "")) for text in row.locator(".cell").all_inner_texts()]
        for row in rows
    ]


def test_draw_classify_and_read_the_matrix(page, server, landscape_files):
    workspace = Workspace(page)
    workspace.sign_in(server)
    workspace.button("New project").click()
    page.get_by_role("textbox", name="Name").fill("Frontier")
    workspace.button("Create project").click()

    workspace.upload("Add a scene", landscape_files.image)
    expect(workspace.region("Scenes")).to_contain_text("6 bands", timeout=JOB_TIMEOUT_MS)
    workspace.wait_for_tiles()
    workspace.step("Classify")
    expect(page.get_by_text("Draw training samples of at least two classes")).to_be_visible()

    workspace.step("Samples")
    for name in ("Forest", "Water"):
        workspace.add_class(name)
        workspace.press("p")
        for corners in plots(landscape_files.training, name)[:3]:
            workspace.look_at(*corners[0], zoom=16)
            workspace.draw_polygon([workspace.on_screen(*corner) for corner in corners])
    workspace.classify()

    workspace.step("Assess")
    # Three plots of 6 x 6 pixels a class, and nothing is easier to tell apart than these two.
    assert read_matrix(page) == [[108, 0], [0, 108]]
    expect(workspace.region("Accuracy")).to_contain_text("Cross-validated")
    expect(workspace.region("Accuracy")).to_contain_text("100.0%")


def test_imported_test_samples_assess_the_map_and_the_downloads_agree(
    open_workspace, project, landscape_files
):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    workspace = open_workspace("samples")
    page = workspace.page
    workspace.button("New set").click()
    workspace.button("Create set").click()
    workspace.upload("Import samples", landscape_files.test)
    workspace.button("Import").click()
    expect(page.get_by_text("Imported 72 samples.")).to_be_visible()

    # Two bands confuse the classes enough that a transposed matrix would show.
    workspace.step("Features")
    workspace.button("Select none").click()
    page.get_by_label("1 · Blue").check()
    page.get_by_label("2 · Green").check()
    workspace.step("Classify")
    workspace.choose("Classification method", "Maximum likelihood")
    workspace.classify()
    workspace.step("Assess")
    matrix = read_matrix(page)
    columns = [list(column) for column in zip(*matrix, strict=True)]
    assert matrix != columns
    assert [sum(column) for column in columns] == [12 * 36] * 6
    expect(workspace.region("Accuracy")).to_contain_text("On test samples")

    def download(title):
        with page.expect_download() as started:
            page.get_by_role("link", name=title).click()
        return started.value.path()

    workspace.step("Share")
    rows = list(csv.reader(download("Error matrix").read_text("utf-8-sig").splitlines()))
    assert [[int(cell) for cell in row[1:7]] for row in rows[1:7]] == matrix
    with rasterio.open(download("Map alone")) as downloaded:
        assert downloaded.shape == (640, 640)


def test_an_area_limits_the_map_and_parameters_reach_the_method(
    open_workspace, project, landscape_files
):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    workspace = open_workspace("classify")
    workspace.wait_for_tiles()
    workspace.choose("Classification method", "Random forest")
    workspace.button("Parameters").click()
    workspace.page.get_by_label("Trees", exact=True).fill("7")
    workspace.button("Draw an area").click()
    workspace.draw_polygon([workspace.from_centre(*at) for at in ((0, 0), (150, 0), (0, 150))])
    workspace.classify()

    results = project.items("results")
    (areas,) = (r["table"] for r in results if (r["table"] or {}).get("type") == "areas")
    assert 0 < areas["total_ha"] < 640 * 640 * 0.09 / 10
    (class_map,) = (result for result in results if result["kind"] == "map")
    assert 7 in [step["params"].get("trees") for step in class_map["recipe"]["steps"]]


def test_a_map_that_cannot_be_assessed_stands_and_says_why(
    open_workspace, project, landscape_files
):
    project.add_scene(landscape_files.image)
    project.add_classes("West", "East")
    workspace = open_workspace("samples")
    workspace.wait_for_tiles()
    for key, right in (("1", -100), ("2", 100)):
        workspace.press(key, "r")
        workspace.click(workspace.from_centre(right, 0), workspace.from_centre(right + 20, 20))
    workspace.classify()
    workspace.step("Assess")
    expect(workspace.region("Quick check").get_by_role("note")).to_contain_text(
        re.compile("polygon|sample"), timeout=JOB_TIMEOUT_MS
    )
    expect(workspace.button("Assess the map")).to_be_enabled()
