import re

import pytest
from sqlalchemy import select, update

from tests.support.api import Caller
from tests.support.tiles import middle_tile
from vereda_server import accounts
from vereda_server.database.types import now
from vereda_server.models import Credential, Member

BROWSER = {"X-Requested-With": "test"}


def join(site, project, role):
    member = Caller.new_user(project.http.app)
    with site.session.begin() as session:
        session.add(Member(project_id=project.id, user_id=member.user_id, role=role))
    return member.within(project.id)


def test_a_labeller_sees_imagery_but_no_results(site, stocked):
    made, labeller = stocked.classify(), join(site, stocked, "labeller")
    labeller.get(f"layers/{stocked.scene['layer']}/tilejson", 200)
    for path in (
        "results",
        f"results/{made['id']}/download",
        f"layers/{made['layer']}/tilejson",
        "jobs",
    ):
        labeller.get(path, 403)


def test_ids_of_another_project_open_nothing(user, stocked):
    made, other = stocked.classify(), user.new_project()
    other.get(f"results/{made['id']}/download", 404)
    other.get(f"layers/{made['layer']}/tilejson", 404)
    other.post("classifications", {"scene_id": stocked.scene["id"]}, 404)
    other.post(
        "samples/edits", {"delete": [{"id": stocked.items("samples")[0]["id"], "revision": 1}]}, 404
    )


def test_a_signature_opens_one_layer_while_its_holder_is_a_member(app, site, stocked):
    viewer, made, stranger = join(site, stocked, "viewer"), stocked.classify(), Caller(app).http
    tilejson = viewer.get(f"layers/{stocked.scene['layer']}/tilejson")
    address = tilejson["tiles"][0].format(**middle_tile(tilejson))
    assert stranger.get(address).status_code == 200
    assert stranger.get(address.replace(stocked.scene["layer"], made["layer"])).status_code == 401
    owners = stocked.get(f"layers/{stocked.scene['layer']}/tilejson")["tiles"][0]
    holder = re.compile(r"signature=\d+")
    assert stranger.get(holder.sub(holder.search(owners)[0], address)).status_code == 401
    with site.session.begin() as session:
        session.delete(session.scalar(select(Member).filter_by(user_id=viewer.user_id)))
    assert stranger.get(address).status_code == 404


def test_a_browser_signs_in_and_out(app):
    name, browser = Caller.new_user(app, "long enough").name, Caller(app)
    browser.post("session", {"name": name, "password": "wrong"}, 401)
    browser.post("session", {"name": name.upper(), "password": "long enough"})
    browser.post("projects", {"name": "Sent by another site's page"}, 403)
    browser.request("POST", "projects", 201, json={"name": "Ours"}, headers=BROWSER)
    cookies = dict(browser.http.cookies)
    browser.request("DELETE", "session", headers=BROWSER)
    browser.http.cookies.update(cookies)
    browser.get("session", 401)


@pytest.mark.parametrize("ending", ["revoked", "expired"])
def test_a_token_is_stored_hashed_and_can_end(app, site, user, ending):
    token = user.post("tokens", {"name": "Notebook"})
    holder = Caller(app, token["secret"])
    assert holder.get("session")["name"] == user.name
    with site.session.begin() as session:
        assert token["secret"] not in str(vars(session.get(Credential, token["id"])))
        if ending == "expired":
            session.execute(update(Credential).filter_by(id=token["id"]).values(expires_at=now()))
    if ending == "revoked":
        user.delete(f"tokens/{token['id']}")
    holder.get("session", 401)


def test_the_set_up_link_works_once(app, site):
    with site.session.begin() as session:
        secret = accounts.issue(session, "setup", None)[1]
    account = {"token": secret, "name": "First", "password": "long enough"}
    Caller(app, secret).get("session", 401)
    Caller(app).post("setup", account | {"token": "guess"}, 401)
    assert Caller(app).post("setup", account)["is_admin"]
    Caller(app).post("setup", account | {"name": "Second"}, 401)
