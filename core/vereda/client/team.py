from typing import Literal

from pydantic import BaseModel

from vereda.client.recipes import Recipes
from vereda.engine.legend import name_key
from vereda.errors import UnsuitableInput

Role = Literal["owner", "editor", "labeller", "viewer"]


class Member(BaseModel):
    user_id: int
    name: str
    role: Role


class Teamwork(Recipes):
    def members(self) -> list[Member]:
        return [Member(**found) for found in self._api.items("members")]

    def add_member(self, name: str, role: Role = "editor") -> Member:
        return Member(**self._api.send("POST", "members", {"name": name, "role": role}))

    def change_role(self, name: str, role: Role) -> Member:
        return Member(**self._api.send("PATCH", self._member_path(name), {"role": role}))

    def remove_member(self, name: str) -> None:
        self._api.send("DELETE", self._member_path(name))

    def leave(self) -> None:
        self._api.send("DELETE", "membership")

    def _member_path(self, name: str) -> str:
        for member in self.members():
            if name_key(member.name) == name_key(name):
                return f"members/{member.user_id}"
        raise UnsuitableInput(f"{name} is not a member of {self.name}. See members().")
