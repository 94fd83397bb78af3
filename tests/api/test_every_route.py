"""Every route against every kind of caller. A new route is enrolled by itself.

Who may call a route follows from its method and path, by the first of `RULES` that matches, and
not from anything in its code. A route that is meant to differ needs a line there.
"""

import importlib
import pkgutil
import re
import sqlite3
from contextlib import closing

import pytest
from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from tests.support.api import Caller
from tests.support.routes import ANY_KEY, every_route
from vereda.simulate import simulate
from vereda_server import accounts, routes
from vereda_server.app import create_app
from vereda_server.database.migrate import migrate
from vereda_server.models import Base
from vereda_server.models.publications import Publication
from vereda_server.settings import Settings
from vereda_server.site import Site
from vereda_worker.execute import execute

ADMINS = {"administrator"}
OWNERS = ADMINS | {"owner"}
EDITORS = OWNERS | {"editor"}
READERS = EDITORS | {"viewer"}
MEMBERS = READERS | {"labeller"}
USERS = MEMBERS | {"stranger", "another project's owner"}
ANYONE = USERS | {"signed out"}

P = r"/projects/\{project_id\}"
RULES = [
    (r"GET /(health|ready|published/\{secret\})", ANYONE),
    (r"POST /(setup|session|password/reset|invitation/(offer|account))", ANYONE),
    (r"\w+ /(admin/.*|metrics)", ADMINS),
    (r"\w+ /(session|password|tokens.*|operations|projects|bin/projects)", USERS),
    (r"POST /invitation/acceptance", USERS),
    (rf"POST /bin{P}/restore", OWNERS),
    (rf"\w+ {P}/scene-sources/folder.*", ADMINS),
    (rf"DELETE {P}|(POST|PATCH|DELETE) {P}/members(/.*)?", OWNERS),
    (rf"\w+ {P}/(invitations.*|results/.*/publication)", OWNERS),
    (rf"DELETE {P}/membership", MEMBERS),
    # A labeller sees the imagery, the legend and the points, and nothing that tells of a map.
    (rf"GET {P}(/classes|/legend/(presets|export)|/scenes(/\{{scene_id\}})?)?", MEMBERS),
    (rf"GET {P}/layers/.*/(tilejson|tiles/.*|stretch|pixel|place|region)", MEMBERS),
    (rf"GET {P}/reference-samples(/\{{sample_id\}}(/points)?)?", MEMBERS),
    (rf"(PUT|DELETE) {P}/reference-samples/.*/label", EDITORS | {"labeller"}),
    (rf"POST {P}/results/.*/reports", READERS),  # a download that takes a job
    (rf"GET {P}/(uploads|scene-sources).*", EDITORS),
    (rf"GET {P}/.*", READERS),
    (rf"\w+ {P}(/.*)?", EDITORS),
    (r".*", ADMINS),
]
ROUTES = list(every_route())
MISSING = 987_654
NAMED = ("layer", "template")  # their ids are part of a name
SECRET = "Confidential"


def allowed(route):
    return next(who for pattern, who in RULES if re.fullmatch(pattern, str(route)))


def stock(project, folder, word):
    """Gives the project a record of every kind, and returns their ids by parameter name."""
    project.scene = project.add_scene(folder / "image.tif", name=word)
    project.add_samples(folder / "training.gpkg")
    made, sample = project.classify(name=word), project.items("samples")[0]
    binned, named = project.classify(name=word), {"name": word}
    project.delete(f"results/{binned['id']}")
    design = named | {"map_id": made["id"], "size": 18, "allocation": "equal"}
    reference = project.job("reference-samples", design)["outcome"]["reference_sample_id"]
    path = f"reference-samples/{reference}"
    project.request("PUT", f"{path}/assignments", json={"user_ids": [project.user_id]})
    project.request("PUT", f"{path}/points/2/label", json={"code": None, "note": word})
    project.request("PUT", f"{path}/assignments", json={"user_ids": []})
    with project.http.app.state.site.session.begin() as session:
        session.add(Publication(project_id=project.id, result_id=made["id"], page=word))
    procedure = named | {"inputs": {"scene": {"scene_id": project.scene["id"]}}}
    template = project.post("templates", {"title": word, "result_id": made["id"]})
    return {
        "project_id": project.id,
        "user_id": project.user_id,
        "scene_id": project.scene["id"],
        "layer": project.scene["layer"],
        "map layer": made["layer"],
        "result_id": made["id"],
        "map_id": made["id"],
        "job_id": made["job_id"],
        "item_id": binned["id"],
        "kind": "result",
        "sample_id": sample["id"],
        "id": sample["id"],
        "restore": sample["id"],
        "set_id": sample["properties"]["set_id"],
        "class_id": sample["properties"]["class_id"],
        "parent_id": project.post("classes", named)["id"],
        "reference_sample_id": reference,
        "procedure_id": project.post("procedures", procedure)["id"],
        "template": template["name"],
        "upload_id": project.upload(folder / "training.gpkg")[0],
        "invitation_id": project.post("invitations", {"role": "viewer", "note": word})["id"],
    }


def lookup(ids):
    """By the longest name that ends the parameter's, so `test_set_id` gets a `set_id`."""

    def find(route, name):
        name = re.sub("_ids$", "_id", name)
        if name == "sample_id" and "reference-samples" in route.path:
            name = "reference_sample_id"
        known = [key for key in ids if name == key or (name.endswith(f"_{key}") and key != "id")]
        return ids[max(known, key=len)] if known else None

    return find


class World:
    """Two projects with equal files. The database is put back after each request."""

    def __init__(self, folder):
        self.site = site = Site(Settings(data_dir=folder / "site"))
        migrate(site.engine)
        site.broker.prepare()
        site.broker.send = lambda job_id, queue: execute(site, job_id, "test")
        app = create_app(site)
        simulate(side_px=128).save(folder)
        self.callers = {
            who: Caller.new_user(app, admin=who == "administrator") for who in sorted(USERS)
        } | {"signed out": Caller(app)}
        # Made first, so that an id that this file does not know, and sends as 1, is one of its own.
        self.project = self.callers["owner"].new_project()
        self.ids = stock(self.project, folder, SECRET)
        self.other = self.callers["another project's owner"].new_project()
        self.other_ids = stock(self.other, folder, "Other")
        for role in MEMBERS - OWNERS:
            self.project.post("members", {"name": self.callers[role].name, "role": role})
        reference = f"reference-samples/{self.ids['reference_sample_id']}"
        sharing = {"user_ids": [self.callers["labeller"].user_id]}
        self.project.request("PUT", f"{reference}/assignments", json=sharing)
        self.ids["user_id"] = self.callers["viewer"].user_id

        site.broker.send = lambda job_id, queue: None
        self.http = TestClient(app, raise_server_exceptions=False)
        self._live = sqlite3.connect(site.engine.url.database)
        self._live.backup(copy := sqlite3.connect(":memory:"))
        self._copy, self._version = copy, self._data_version()

    def send(self, who, request, look=lambda response: response):
        token = self.callers[who].token
        self.http.cookies.clear()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        seen = look(self.http.request(**request, headers=headers))
        if self._data_version() != self._version:
            self._copy.backup(self._live)
            self._version = self._data_version()
        return seen

    def rows(self):
        """All that the first project holds."""
        tables = [table for table in Base.metadata.sorted_tables if "project_id" in table.c]
        query = "SELECT * FROM {} WHERE project_id = ?"
        return {
            table.name: self._live.execute(query.format(table.name), [self.project.id]).fetchall()
            for table in tables
        }

    def _data_version(self):
        return self._live.execute("PRAGMA data_version").fetchone()


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("world"))
    with start_blocking_portal() as world.http.portal, closing(world._live):  # one event loop
        yield world
    world.site.engine.dispose()


def test_no_route_is_hidden_from_this_file(world):
    for entry in pkgutil.iter_modules(routes.__path__):
        for route in importlib.import_module(f"{routes.__name__}.{entry.name}").router.routes:
            assert route.include_in_schema, route.path
    assert [name for name, rows in world.rows().items() if not rows] == [], "stock() lacks these"


def gate(response):
    """Why the caller was turned away, if they were. Any other answer is from behind the check."""
    if response.status_code in (401, 403, 404):
        detail = response.json()["detail"]
        if re.search("^Sign in|role|a viewer|^Only an administrator|You have no project", detail):
            return response.status_code
    return None


@pytest.mark.parametrize("route", ROUTES, ids=str)
def test_each_caller_gets_what_the_rules_say(monkeypatch, world, route):
    monkeypatch.setattr(accounts, "_ARGON2", PasswordHash([Argon2Hasher(1, 8, 1)]))  # for speed
    request, expected, found = route.request(lookup(world.ids)), {}, {}
    for who in sorted(ANYONE):
        if who in allowed(route):
            expected[who] = None
        elif who == "signed out":
            expected[who] = 401
        else:  # to an outsider, the project does not exist
            expected[who] = (
                404 if route.path.startswith("/projects/") and who not in MEMBERS else 403
            )
        if route.path.startswith("/bin/projects/"):
            expected[who], found[who] = restoring(world, who, request, expected[who])
            continue
        response = world.send(who, request)
        found[who] = gate(response)
        assert response.status_code != 500, who
        assert who in MEMBERS or SECRET not in response.text, who
    assert found == expected


def restoring(world, who, request, refusal):
    """It can only be tried on a deleted project, which exists for its owners alone."""
    world.project.delete("")
    return {None: 204, 403: 404}.get(refusal, refusal), world.send(who, request).status_code


@pytest.mark.parametrize("route", [r for r in ROUTES if "{layer}" in r.path], ids=str)
def test_no_route_shows_a_labeller_a_map(world, route):
    request = route.request(lookup(world.ids | {"layer": world.ids["map layer"]}))
    assert world.send("labeller", request).status_code == 403


def test_another_projects_ids_are_answered_as_if_they_did_not_exist(world):
    """Each id of each path, query and body in turn, with the caller's own in the other places."""
    before, own, theirs = world.rows(), lookup(world.other_ids), lookup(world.ids)
    leaks, reached = [], 0

    def outcome(response):
        text = response.text
        if response.status_code == 202:  # some ids are first looked up by the worker
            execute(world.site, response.json()["id"], "test")
            text = world.other.request("GET", f"jobs/{response.json()['id']}").text
        shape = re.sub(r"[\d.]+|\b[0-9a-f]{12,}|(user|saved)-\w+", "", text)
        return response.status_code, shape, SECRET in text or world.rows() != before

    def answer(route, place, value, look):
        return world.send("another project's owner", route.request(own, {place: value}), look)

    for route in (route for route in ROUTES if route.path.startswith("/projects/{")):
        for place in set(route.id_places()) - {("path", "project_id")}:
            name = next(key for key in reversed(place) if key not in (0, ANY_KEY))
            foreign = theirs(route, name) or 1
            absent = re.sub(r"\d+", str(MISSING), foreign, count=1) if name in NAMED else MISSING
            got, wanted = (answer(route, place, value, outcome) for value in (foreign, absent))
            if got != wanted or got[2]:
                leaks.append((str(route), place, got, wanted))
            reached += wanted[0] == 404
    assert leaks == []
    assert reached > 100, "too few requests were valid enough to have their ids looked up"


def test_an_equal_key_opens_nothing_of_another_project(world):
    """The projects hold the same scene and the same map, so their keys are equal."""
    ours, theirs = world.other_ids, world.ids
    key = theirs["layer"].rpartition("-")[2]
    assert ours["layer"].endswith(key)
    for layer in ("layer", "map layer"):
        signed = world.other.get(f"layers/{ours[layer]}/tilejson")["tiles"][0]
        moved = signed.replace(f"projects/{ours['project_id']}", f"projects/{theirs['project_id']}")
        world.project.get(f"layers/{theirs[layer]}/tilejson")  # it is open, and cached
        world.other.get(f"layers/{theirs[layer]}/tilejson", 404)
        for address in (moved, moved.replace(ours[layer], theirs[layer])):
            assert world.http.get(address.format(z=0, x=0, y=0)).status_code == 401

    # With its own file gone, a project must not be served the other's under the same key.
    made = world.other.get(f"results/{ours['result_id']}")
    own, other = (
        world.site.files(ids["project_id"]).store().path(made["key"], "map")
        for ids in (ours, theirs)
    )
    own.rename(other)
    try:
        download = f"{world.other.root}/results/{made['id']}/download"
        assert not world.send(
            "another project's owner", {"method": "GET", "url": download}
        ).is_success
    finally:
        own.write_bytes(other.read_bytes())
