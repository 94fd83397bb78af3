import pytest

from tests.support.api import Caller
from vereda.client import ServerError


def test_an_owner_adds_changes_and_removes_a_member(app, user, project):
    admin, ours = Caller.new_user(app, admin=True), user.python_client().project(project.id)
    made = admin.python_client().create_user(f"Colleague of {user.name}", "long enough")
    assert ours.add_member(made.name.upper(), "viewer").user_id == made.id
    project.post("members", {"name": made.name, "role": "editor"}, 409)
    project.post("members", {"name": "Nobody", "role": "editor"}, 404)
    ours.change_role(made.name, "labeller")
    assert [member.role for member in ours.members()] == ["owner", "labeller"]
    ours.remove_member(made.name)
    assert [member.name for member in ours.members()] == [user.name]


def test_a_project_never_loses_its_last_owner(app, user, project):
    ours, heir = user.python_client().project(project.id), Caller.new_user(app)
    for attempt in (
        ours.leave,
        lambda: ours.remove_member(user.name),
        lambda: ours.change_role(user.name, "editor"),
    ):
        with pytest.raises(ServerError, match="needs an owner"):
            attempt()
    ours.add_member(heir.name, "owner")
    ours.leave()
    project.get("", 404)
