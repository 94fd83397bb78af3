"""Short calls to the API under test."""

import uuid
from copy import copy

from fastapi.testclient import TestClient

from vereda.client import Client
from vereda_server import accounts


class Caller:
    """`get`, `post`, `patch` and `delete` return JSON, after checking the status."""

    def __init__(self, app, token=None):
        self.token, self.root = token, "/api/v1"
        self.http = TestClient(app, headers={"Authorization": f"Bearer {token}"} if token else {})

    @classmethod
    def new_user(cls, app, password=None, admin=False):
        with app.state.site.session.begin() as session:
            user = accounts.add_user(session, f"user-{uuid.uuid4().hex[:8]}", password, admin)
            caller = cls(app, accounts.issue(session, "token", user)[1])
        caller.user_id, caller.name = user.id, user.name
        return caller

    def new_project(self):
        return self.within(self.post("projects", {"name": "Test"})["id"])

    def within(self, project_id):
        inner = copy(self)
        inner.id, inner.root = project_id, f"/api/v1/projects/{project_id}"
        return inner

    def python_client(self):
        """`vereda.client`, talking to the API in this process."""
        client = Client("http://testserver", self.token)
        client.connection.http = self.http
        return client

    def request(self, method, path, expect=None, **options):
        response = self.http.request(method, f"{self.root}/{path}".rstrip("/"), **options)
        assert response.status_code == expect if expect else response.is_success, response.text
        return response

    def get(self, path, expect=None, **query):
        return self.request("GET", path, expect, params=query or None).json()

    def post(self, path, body=None, expect=None):
        return self.request("POST", path, expect, json=body).json()

    def patch(self, path, body, expect=None):
        return self.request("PATCH", path, expect, json=body).json()

    def delete(self, path, expect=None):
        response = self.request("DELETE", path, expect)
        return response.json() if response.content else None

    def items(self, path, **query):
        return self.get(path, **query)["items"]

    def job(self, path, body=None, state="succeeded"):
        """Start a job, and return it once it has ended in `state`."""
        job = self.get(f"jobs/{self.post(path, body, expect=202)['id']}")
        assert job["state"] == state, job["error"]
        return job

    def upload(self, *paths):
        ids = []
        for path in paths:
            ids.append(
                self.post("uploads", {"filename": path.name, "size": path.stat().st_size})["id"]
            )
            self.request("PUT", f"uploads/{ids[-1]}", content=path.read_bytes())
        return ids

    def add_scene(self, *paths, **options):
        job = self.job("scenes", {"upload_ids": self.upload(*paths)} | options)
        return self.get(f"scenes/{job['outcome']['scene_ids'][0]}")

    def add_samples(self, *paths, set_id=None, **options):
        set_id = set_id or self.items("sample-sets")[0]["id"]
        body = {"upload_ids": self.upload(*paths)} | options
        return self.job(f"sample-sets/{set_id}/imports", body)["outcome"]

    def classify(self, path="classifications", **options):
        """The map of `self.scene`."""
        body = {"scene_id": self.scene["id"], "method": "mlc"} | options
        return self.job(path, body)["results"][0]
