"""Use a Vereda server from Python.

project = Client(url, token).create_project("Altamira")
scene = project.add_scene("image.tif")
project.add_samples("train.gpkg", field="class")
project.classify(scene, method="forest").download("map.tif")
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from vereda.client.administration import Administration, User
from vereda.client.connection import Connection, JobFailed, ServerError
from vereda.client.project import Project
from vereda.client.results import Result
from vereda.client.scenes import Scene

if TYPE_CHECKING:
    from vereda.client.generated.endpoints import Endpoints

__all__ = ["Client", "JobFailed", "Project", "Result", "Scene", "ServerError"]


class Client:
    def __init__(self, url: str, token: str, progress: bool | None = None) -> None:
        """`progress` shows bars while waiting. By default they show in terminals and notebooks."""
        self.connection = Connection(url, token, progress)

    def create_project(self, name: str, description: str = "") -> Project:
        made = self.connection.send("POST", "projects", {"name": name, "description": description})
        return Project.at(self.connection, made)

    def import_project(self, path: str | Path) -> Project:
        """A new project from what `Project.export` wrote. If that fails, it goes to the bin."""
        Path(path).stat()  # a wrong path must not leave a project behind
        project = self.create_project(Path(path).name[:200])
        try:
            project.import_archive(path)
        except JobFailed:
            project.delete()
            raise
        return project

    def projects(self) -> list[Project]:
        return [Project.at(self.connection, found) for found in self.connection.items("projects")]

    def project(self, project_id: int) -> Project:
        return Project.at(self.connection, self.connection.get(f"projects/{project_id}"))

    def binned_projects(self) -> dict[int, str]:
        """The names of your deleted projects, by id."""
        return {found["id"]: found["name"] for found in self.connection.items("bin/projects")}

    def restore_project(self, project_id: int) -> Project:
        self.connection.send("POST", f"bin/projects/{project_id}/restore")
        return self.project(project_id)

    def accept_invitation(self, link: str) -> Project:
        body = {"token": link.strip().rpartition("/")[2]}
        offer = self.connection.send("POST", "invitation/offer", body)
        self.connection.send("POST", "invitation/acceptance", body)
        return self.project(offer["project_id"])

    def change_password(self, current: str, new: str) -> None:
        self.connection.send("POST", "password", {"current": current, "password": new})

    @property
    def api(self) -> "Endpoints":
        """Every route as a method, named as in the server's reference page, with a typed answer."""
        from vereda.client.generated.endpoints import Endpoints

        return Endpoints(self.connection)

    @property
    def admin(self) -> Administration:
        return Administration(self.connection)

    def create_user(self, name: str, password: str | None = None, admin: bool = False) -> User:
        """For administrators."""
        body = {"name": name, "password": password, "is_admin": admin}
        return User.at(self.connection, self.connection.send("POST", "admin/users", body))

    def operations(self) -> list[dict[str, Any]]:
        return self.connection.items("operations")
