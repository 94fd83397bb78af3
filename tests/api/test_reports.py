import json

import pytest
import shapely

from tests.support.api import Caller
from vereda.errors import VeredaError
from vereda_server.models import Member


@pytest.fixture
def remote(stocked):
    return stocked.python_client().project(stocked.id)


@pytest.fixture
def made(remote):
    return remote.classify(remote.scenes()[0], "mlc", name='First "map"/é')


def member(site, project, role):
    joined = Caller.new_user(project.http.app)
    with site.session.begin() as session:
        session.add(Member(project_id=project.id, user_id=joined.user_id, role=role))
    return joined.within(project.id)


def test_a_file_becomes_one_test_set_and_a_bad_one_none(remote, made, landscape_files):
    before = len(remote.sample_sets())
    with pytest.raises(VeredaError, match="no field 'cover'"):
        made.assess(landscape_files.test, field="cover")
    assert len(remote.sample_sets()) == before
    assert made.assess(landscape_files.test) == made.assess(landscape_files.test)
    assert len(remote.sample_sets()) == before + 1


def test_change_zones_and_errors_reach_the_report(remote, made, landscape_files, tmp_path):
    later = made.derive("majority", window=5)
    change = remote.change(made, later, focus=made.legend[0]["name"])
    assert change.areas().classes[0].area_ha == pytest.approx(change.change_matrix().loss_ha[0])

    classes, zones = remote.classes(), remote.add_zones(landscape_files.test, "class", name="Plots")
    assert remote.classes() == classes
    assert change.zone_areas(zones).classes[0].startswith("Loss of")
    page = change.download(tmp_path / "change.html").read_text("utf-8")
    assert all(text in page for text in ("From-to matrix", "Areas by zone", "“Plots”"))
    assert page.count("Maximum likelihood (see Richards and Jia 2006) was run") == 1

    with pytest.raises(VeredaError, match="Assess it on test samples"):
        later.find_errors()
    accuracy = later.assess(landscape_files.test)
    patterns, layer = later.find_errors(zones)
    by_class = dict(zip(accuracy.classes, accuracy.producers_accuracy, strict=True))
    assert {part.name: part.accuracy for part in patterns.by_zone} == pytest.approx(by_class)
    assert patterns.by_confidence
    assert layer.tiles


def test_a_viewer_downloads_a_report_and_a_labeller_cannot(site, stocked, made):
    viewer, labeller = (member(site, stocked, role) for role in ("viewer", "labeller"))
    address = viewer.job(f"results/{made.id}/reports", {"format": "xlsx"})["outcome"]["download"]
    disposition = viewer.request("GET", address).headers["content-disposition"]
    assert disposition.endswith("First-map-%C3%A9-workbook.xlsx")
    labeller.get(address, 403)
    viewer.get(f"reports/{stocked.get(f'results/{made.id}')['job_id']}", 404)
    preview = stocked.classify("previews")
    assert "not a finished" in viewer.post(f"results/{preview['id']}/reports", {}, 422)["detail"]
    made.delete()
    viewer.get(address, 404)


def test_a_published_link_opens_one_report_until_it_is_withdrawn(app, site, stocked, remote, made):
    member(site, stocked, "editor").post(f"results/{made.id}/publication", expect=403)
    link, stranger = made.publish(), Caller(app).http
    page = stranger.get(link)
    assert "Mapped areas" in page.text
    assert page.headers["content-security-policy"].startswith("sandbox allow-scripts")
    assert page.headers["cache-control"] == "no-store"
    assert "/api/" not in page.text
    assert stranger.get(link[:-1] + "01"[link.endswith("0")]).status_code == 404
    Caller(app, link.rpartition("/")[2]).get("projects", 401)

    made.withdraw()
    assert stocked.get(f"results/{made.id}/publication") is None
    second = made.publish()
    assert [stranger.get(one).status_code for one in (link, second)] == [404, 200]
    stocked.patch(f"results/{made.id}", {"name": "Renamed"})
    assert made.publish() == second
    assert "<h1>Renamed</h1>" in stranger.get(second).text


@pytest.mark.parametrize("deleted", ["made", "remote"])
def test_deleting_the_map_or_the_project_ends_the_link(app, made, deleted, request):
    link = made.publish()
    request.getfixturevalue(deleted).delete()
    assert Caller(app).http.get(link).status_code == 404


def test_zones_get_estimates_once_the_map_has_one(remote, made, tmp_path):
    outline = shapely.geometry.mapping(shapely.box(-53, -4, -51, -3))
    zone = {"type": "Feature", "geometry": outline, "properties": {"name": "All"}}
    (tmp_path / "all.geojson").write_text(json.dumps(zone))
    zones = remote.add_zones(tmp_path / "all.geojson")
    with pytest.raises(VeredaError, match="has no estimate"):
        made.zone_estimates(zones)
    sample = remote.draw_reference(made, size=30, allocation="proportional", seed=0)
    for number in range(1, 31):
        sample.label(number, "Water" if number % 3 else "Forest")
    whole = {area.name: area.area_ha for area in sample.estimate().areas}
    (found,) = made.zone_estimates(zones).zones
    assert {area.name: area.area_ha for area in found.areas} == pytest.approx(whole)
    assert "Estimated areas by zone" in made.report(tmp_path / "map.html").read_text("utf-8")
