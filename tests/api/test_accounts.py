from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from fastapi.testclient import TestClient
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import delete, select, update

from tests.support.api import Caller
from tests.support.small_landscape import landscape_files  # noqa: F401
from tests.support.tiles import middle_tile
from vereda_server import accounts, throttle
from vereda_server.app import create_app
from vereda_server.database.types import now
from vereda_server.errors import Conflict
from vereda_server.models import User
from vereda_server.models.accounts import Invitation, PasswordAttempt

PASSWORD = "long enough"


@pytest.fixture(autouse=True)
def quick_hashes_and_no_attempts(monkeypatch, site):
    monkeypatch.setattr(accounts, "_ARGON2", PasswordHash([Argon2Hasher(1, 8, 1)]))
    yield
    with site.session.begin() as session:
        session.execute(delete(PasswordAttempt))


@pytest.fixture
def admin(app):
    return Caller.new_user(app, admin=True)


def browser(app, address="192.0.2.1"):
    caller = Caller(app)
    caller.http = TestClient(app, headers={"X-Requested-With": "test"}, client=(address, 1))
    return caller


def sign_in(caller, user, password=PASSWORD):
    body = {"name": user.name, "password": password}
    return caller.http.post("/api/v1/session", json=body).status_code


def token_of(link):
    return {"token": link.rpartition("/")[2]}


def test_an_invitation_makes_one_account_with_its_role(app, admin, project):
    link = token_of(admin.python_client().project(project.id).invite("labeller").link)
    guest, account = browser(app), link | {"name": f"Guest {project.id}", "password": PASSWORD}
    assert guest.post("invitation/offer", link)["role"] == "labeller"
    guest.post("invitation/account", account | {"name": admin.name}, 409)  # and is not spent
    assert not guest.post("invitation/account", account)["is_admin"]
    assert guest.within(project.id).get("")["role"] == "labeller"
    browser(app).post("invitation/account", account | {"name": "Second"}, 404)


def test_an_owners_invitation_needs_an_account(app, user, project):
    link, guest = (
        user.python_client().project(project.id).invite("viewer").link,
        Caller.new_user(app),
    )
    browser(app).post(
        "invitation/account", token_of(link) | {"name": "N", "password": PASSWORD}, 403
    )
    user.post("invitation/acceptance", token_of(link), 409)
    assert guest.python_client().accept_invitation(link).role == "viewer"
    assert project.items("invitations") == []


@pytest.mark.parametrize("ending", ["withdrawn", "expired", "demoted", "disabled", "deleted"])
def test_an_invitation_can_end(app, site, admin, user, project, ending):
    made = project.post("invitations", {"role": "owner"})
    project.post("members", {"name": admin.name, "role": "owner"})
    if ending == "withdrawn":
        project.delete(f"invitations/{made['id']}")
    elif ending == "expired":
        with site.session.begin() as session:
            session.execute(update(Invitation).filter_by(id=made["id"]).values(expires_at=now()))
    elif ending == "demoted":
        project.patch(f"members/{user.user_id}", {"role": "editor"})
    elif ending == "disabled":
        admin.patch(f"admin/users/{user.user_id}", {"disabled": True})
    else:
        project.delete("")
    Caller.new_user(app).post("invitation/acceptance", token_of(made["link"]), 404)


def test_of_simultaneous_acceptances_one_succeeds(app, admin):
    link = token_of(admin.python_client().admin.invite().link)

    def register(number):
        body = link | {"name": f"{admin.name} guest {number}", "password": PASSWORD}
        return browser(app).http.post("/api/v1/invitation/account", json=body).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(register, range(4))) == [201, 404, 404, 404]


def test_changing_the_password_ends_other_sessions(app):
    user, here, there = Caller.new_user(app, PASSWORD), browser(app), browser(app)
    assert sign_in(here, user) == sign_in(there, user) == 200
    here.post("password", {"current": "wrong", "password": "another one"}, 403)
    here.request("POST", "password", json={"current": PASSWORD, "password": "another one"})
    here.get("session", 200), user.get("session", 200), there.get("session", 401)
    assert [sign_in(there, user), sign_in(there, user, "another one")] == [401, 200]


def test_a_reset_link_works_once_and_ends_everything_else(app, admin, user):
    (account,) = [one for one in admin.python_client().admin.users() if one.id == user.user_id]
    replaced, link = (token_of(account.reset_link()) | {"password": PASSWORD} for _ in range(2))
    Caller(app, link["token"]).get("session", 401)
    browser(app).post("password/reset", replaced, 404)
    assert browser(app).post("password/reset", link)["name"] == user.name
    browser(app).post("password/reset", link, 404)
    user.get("session", 401)
    assert sign_in(browser(app), user) == 200


@pytest.mark.parametrize("ending", ["token revoked", "signed out", "disabled", "member removed"])
def test_tiles_and_changes_end_with_the_right_to_them(app, admin, stocked, ending):
    user = Caller.new_user(app, PASSWORD)
    stocked.post("members", {"name": user.name, "role": "viewer"})
    token = user.post("tokens", {"name": "GIS"})
    holder = browser(app) if ending == "signed out" else Caller(app, token["secret"])
    assert sign_in(holder, user) == 200
    tilejson = holder.within(stocked.id).get(f"layers/{stocked.scene['layer']}/tilejson")
    address, anyone = tilejson["tiles"][0].format(**middle_tile(tilejson)), Caller(app).http
    assert anyone.get(address).status_code == 200
    {
        "token revoked": lambda: user.delete(f"tokens/{token['id']}"),
        "signed out": lambda: holder.delete("session"),
        "disabled": lambda: admin.patch(f"admin/users/{user.user_id}", {"disabled": True}),
        "member removed": lambda: stocked.delete(f"members/{user.user_id}"),
    }[ending]()
    refusal = 404 if ending == "member removed" else 401
    assert anyone.get(address).status_code == refusal
    holder.within(stocked.id).get("activity", refusal)


def test_a_disabled_user_cannot_sign_in_until_enabled(app, admin):
    user = Caller.new_user(app, PASSWORD)
    admin.patch(f"admin/users/{user.user_id}", {"disabled": True})
    assert sign_in(browser(app), user) == 401
    admin.patch(f"admin/users/{user.user_id}", {"disabled": False})
    assert sign_in(browser(app), user) == 200
    user.get("session", 401)


@pytest.mark.parametrize(("is_admin", "disabled"), [(False, False), (True, True)])
def test_the_server_keeps_an_administrator(site, admin, is_admin, disabled):
    with site.session() as session:  # never committed
        session.execute(update(User).where(User.id != admin.user_id).values(is_admin=False))
        with pytest.raises(Conflict, match="needs an administrator"):
            accounts.change_standing(session, session.get(User, admin.user_id), is_admin, disabled)


def test_guesses_are_counted_across_processes_and_at_once(app, site):
    user, apps = Caller.new_user(app, PASSWORD), [app, create_app(site)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda n: sign_in(browser(apps[n % 2]), user, "guess"), range(12)))
    assert set(answers) == {401, 429}
    assert answers.count(401) <= throttle.PER_NAME_AND_SOURCE
    assert sign_in(browser(app, "192.0.2.2"), user) == 200


def test_guesses_cannot_keep_the_user_out(app, site):
    user, usual = Caller.new_user(app, PASSWORD), browser(app)
    assert sign_in(usual, user) == 200
    answers = [sign_in(browser(app, f"192.0.2.{n}"), user, "guess") for n in range(25)]
    assert answers == [401] * throttle.PER_NAME + [429] * 5
    assert [sign_in(browser(app), user), sign_in(usual, user)] == [429, 200]
    with site.session.begin() as session:
        attempts = session.scalars(select(PasswordAttempt)).all()
        assert len(attempts) == throttle.PER_NAME  # a refusal does not prolong the wait
        for attempt in attempts:
            attempt.created_at -= timedelta(minutes=1)
    assert sign_in(browser(app), user) == 200
