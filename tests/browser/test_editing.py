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


def walk_history(workspace, state, states):
    for key, expected in (("Control+z", states[-2::-1]), ("Control+Shift+z", states[1:])):
        for step in expected:
            workspace.press(key)
            assert state() == step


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
    walk_history(workspace, saved, states)


def test_freehand_holes_and_edits_of_many(workspace, project, saved):
    def at(*offsets):
        return [workspace.from_centre(*offset) for offset in offsets]

    def state():
        samples = saved()
        sets = [sample["properties"]["set_id"] for sample in project.items("samples")]
        return [(*sample, set_id) for sample, set_id in zip(samples, sets, strict=True)]

    states = [state()]
    workspace.press("f")
    for left in (-150, 0, 150):
        workspace.drag(*at((left, 0), (left + 100, 0), (left + 100, 100), (left, 100)))
        states.append(state())
    workspace.press("x")
    workspace.draw_polygon(at((25, 25), (75, 25), (75, 75), (25, 75)))
    states.append(state())
    (_, whole, training), (_, holed, _), _ = states[-1]
    assert len(holed.interiors) == 1
    assert holed.area == pytest.approx(0.75 * whole.area, rel=0.02)

    workspace.press("b")
    workspace.drag(*at((-170, -20), (170, 120)))
    expect(workspace.region("Selection")).to_contain_text("2 samples")
    workspace.press("2")
    states.append(state())
    assert [name for name, _, _ in states[-1]] == ["Water", "Water", "Forest"]
    workspace.choose("Set of the selection", "Test")
    expect(workspace.page.get_by_label("Set of the selection").first).to_have_value("Test")
    states.append(state())
    assert [set_id == training for _, _, set_id in states[-1]] == [False, False, True]
    workspace.press("Control+a", "Delete")
    states.append(state())
    assert states[-1] == []
    walk_history(workspace, state, states)


def test_a_region_grows_from_a_click_and_follows_its_slider(
    open_workspace, project, landscape_files
):
    project.add_scene(landscape_files.image)
    workspace = open_workspace("samples")
    page = workspace.page
    workspace.button("Presets").click()
    page.get_by_role("menuitem", name="Cerrado").click()
    workspace.button("Edit Vereda").click()
    workspace.choose("Mapped as", "Water")
    workspace.button("Save").click()
    expect(page.get_by_role("dialog")).to_have_count(0)

    def areas():
        workspace.wait_until_saved()
        return [shapely.geometry.shape(s["geometry"]).area for s in project.items("samples")]

    workspace.map.focus()
    view = workspace.address()["view"]
    workspace.press("6", "3", "w")
    expect(page.get_by_role("status", name="Tool")).to_contain_text("Vereda")
    with page.expect_response("**/samples/edits"):
        workspace.click(workspace.from_centre(0, 0))
    states = [[], areas()]
    with page.expect_response("**/samples/edits"):
        page.get_by_role("slider", name="Tolerance").press("End")
    states.append(areas())
    assert states[2] > states[1]
    assert workspace.address()["view"] == view  # Leaflet's own meaning of 6 is "zoom out"
    walk_history(workspace, areas, states)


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


def pan(workspace, *arrows):
    for arrow in arrows:
        url = workspace.page.url
        workspace.press(f"Arrow{arrow}")
        expect(workspace.page).not_to_have_url(url)


def test_a_polygon_is_drawn_boxed_and_reshaped_with_the_keys_alone(workspace, saved):
    workspace.press("p", "c", "c")
    for arrow in ("Right", "Down"):
        pan(workspace, arrow)
        workspace.press("c")
    workspace.press("Enter")
    ((name, triangle),) = saved()
    assert (name, len(triangle.exterior.coords)) == ("Forest", 4)
    assert triangle.bounds[::3] == pytest.approx((-52, -3), abs=2e-4)

    pan(workspace, "Right", "Down")
    workspace.press("b", "c")
    pan(workspace, *["Left", "Up"] * 3)
    workspace.press("c", "e")
    pan(workspace, "Left")  # E takes the next corner instead, and leaves this one where it was
    workspace.press("e")
    pan(workspace, "Up")
    workspace.press("c")
    ((_, reshaped),) = saved()
    before, after = (set(shape.exterior.coords) for shape in (triangle, reshaped))
    ((old_lon, old_lat),), ((lon, lat),) = before - after, after - before
    step = triangle.bounds[3] - triangle.bounds[1]
    assert (lon - old_lon, lat - old_lat) == pytest.approx((0, step), abs=step / 20)  # two pixels


def test_a_dialog_gives_the_focus_back(workspace):
    workspace.button("Edit Forest").press("Enter")
    expect(workspace.page.get_by_role("dialog").get_by_label("Name")).to_be_focused()
    workspace.press("Escape")
    expect(workspace.button("Edit Forest")).to_be_focused()
