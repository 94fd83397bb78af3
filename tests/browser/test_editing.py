"""Drawing and changing samples, checked against what the server holds."""

import pytest
import shapely
from playwright.sync_api import expect

TRIANGLE = ((0, 0), (90, 0), (0, 90))


@pytest.fixture
def workspace(open_workspace, project):
    project.add_classes("Forest", "Water")
    workspace = open_workspace("samples")
    expect(workspace.button("Polygon")).to_be_enabled()
    workspace.look_at(-52, -3, zoom=14)
    return workspace


@pytest.fixture
def saved(workspace, project):
    def samples():
        workspace.wait_until_saved()
        names = {entry["id"]: entry["name"] for entry in project.items("classes")}
        return [
            (names[sample["properties"]["class_id"]], shapely.geometry.shape(sample["geometry"]))
            for sample in project.items("samples")
        ]

    return samples


def draw_triangle(workspace, right=0):
    workspace.press("p")
    workspace.draw_polygon([workspace.from_centre(right + x, y) for x, y in TRIANGLE])


def test_each_tool_draws_a_sample_of_the_class_on_its_digit(workspace, saved):
    draw_triangle(workspace)
    workspace.press("2", "r")
    workspace.click(workspace.from_centre(-150, 0), workspace.from_centre(-100, 50))
    workspace.press("o")
    workspace.click(workspace.on_screen(-52, -2.99))
    samples = saved()
    shapes = [(name, shapely.get_num_coordinates(shape)) for name, shape in samples]
    assert shapes == [("Forest", 4), ("Water", 5), ("Water", 1)]
    assert samples[2][1].distance(shapely.Point(-52, -2.99)) < 2e-4  # two screen pixels


def test_every_edit_can_be_undone_and_redone(workspace, saved):
    states = [saved()]
    draw_triangle(workspace)
    states.append(saved())
    workspace.press("v")
    workspace.click(workspace.from_centre(20, 20))
    workspace.drag(workspace.from_centre(90, 0), workspace.from_centre(180, 0))
    states.append(saved())
    workspace.press("2")
    states.append(saved())
    workspace.press("Delete")
    states.append(saved())
    (_, drawn), (_, stretched) = states[1][0], states[2][0]
    assert stretched.area == pytest.approx(2 * drawn.area, rel=0.03)
    assert states[3:] == [[("Water", stretched)], []]

    for key, expected in (("Control+z", states[-2::-1]), ("Control+Shift+z", states[1:])):
        for state in expected:
            workspace.press(key)
            assert saved() == state


def test_edits_made_without_a_connection_survive_a_reload(workspace, saved):
    page = workspace.page
    page.route("**/samples/edits", lambda route: route.abort())
    draw_triangle(workspace)
    draw_triangle(workspace, right=-150)
    expect(workspace.save_status).to_have_text("2 edits not yet saved")
    page.reload()
    expect(workspace.save_status).to_have_text("2 edits not yet saved")
    page.unroute("**/samples/edits")
    assert len(saved()) == 2


def test_a_lost_answer_neither_doubles_nor_loses_an_edit(workspace, saved):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = workspace.page
    page.route("**/samples/edits", lose_the_answer, times=1)
    draw_triangle(workspace)
    assert len(saved()) == 1
    workspace.press("v")
    workspace.click(workspace.from_centre(20, 20))
    page.route("**/samples/edits", lose_the_answer, times=1)
    workspace.press("2")
    assert [name for name, _ in saved()] == ["Water"]
    expect(page.get_by_role("alert")).to_have_count(0)


def test_keys_rest_while_typing_and_markup_stays_text(workspace):
    page = workspace.page
    name = "<img src=x> pro 2?"
    page.get_by_label("New class").press_sequentially(name)
    workspace.press("Enter", "Escape")
    expect(workspace.button("Select")).to_have_attribute("aria-pressed", "true")
    expect(workspace.region("Classes")).to_contain_text(name)
    workspace.press("3", "p")
    expect(page.get_by_role("status", name="Tool")).to_contain_text(name)
    expect(page.locator("img[src=x]")).to_have_count(0)
    workspace.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Undo")
