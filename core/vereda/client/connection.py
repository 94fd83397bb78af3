"""Requests, uploads, downloads and waiting for jobs."""

import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar

import httpx2
from pydantic import BaseModel, PrivateAttr

from vereda.errors import VeredaError
from vereda.formats.atomic import atomic
from vereda.progress import progress_bar

_CHUNK_BYTES = 16 << 20
_PAUSES_S = (0.5, 1, 2, 4, 8)
Answer = TypeVar("Answer")


class ServerError(VeredaError):
    """The server refused a request. `problem` is its whole answer."""

    def __init__(self, status: int, problem: dict[str, Any]) -> None:
        super().__init__(problem["detail"])
        self.status, self.problem = status, problem


class JobFailed(VeredaError):
    """A job failed or was cancelled."""


class Connection:
    def __init__(self, url: str, token: str, progress: bool | None = None) -> None:
        self.http = httpx2.Client(
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=httpx2.Timeout(300, connect=10),
        )
        self.server = url.rstrip("/").removesuffix("/api/v1")
        self._root = f"{self.server}/api/v1"
        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._progress = watched if progress is None else progress

    def under(self, path: str) -> "Connection":
        """The same connection, with paths counted from `path`."""
        nested = copy(self)
        nested._root = f"{self._root}/{path}"
        return nested

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", path, params=query)

    def items(self, path: str, **query: Any) -> list[Any]:
        """Every page of a list."""
        found: list[Any] = []
        after = 0
        while after is not None:
            page = self.get(path, after=after, limit=10_000, **query)
            found += page["items"]
            after = page["next"]
        return found

    def send(self, method: str, path: str, body: Any = None) -> Any:
        return self.request(method, path, json=body)

    def request(self, method: str, path: str, starts_job: bool = False, **options: Any) -> Any:
        """JSON, text or bytes, as the answer says. The options are those of httpx."""
        if starts_job:
            options["headers"] = {"Idempotency-Key": str(uuid.uuid4())}

        def ask() -> Any:
            with self._open(method, path, **options) as response:
                kind = response.headers.get("content-type", "")
                if not response.read():
                    return None
                if "json" in kind:
                    return response.json()
                return response.text if kind.startswith("text/") else response.content

        return _retrying(ask, harmless_twice=starts_job or method in ("GET", "PUT"))

    def run(self, path: str, body: Any = None) -> dict[str, Any]:
        """Start a project's job and wait for it. Interrupting the wait cancels it."""
        job: dict[str, Any] = self.request("POST", path, starts_job=True, json=body)
        with progress_bar(self._progress) as report:
            try:
                while job["state"] in ("queued", "running"):
                    report(job["progress"], job["message"] or "Waiting for a worker")
                    job = self.get(f"jobs/{job['id']}", wait=0.5 if self._progress else 20)
            except KeyboardInterrupt:
                self.send("POST", f"jobs/{job['id']}/cancel")
                raise
        if job["state"] != "succeeded":
            raise JobFailed(job["error"] or f"{job['name']} was cancelled.")
        return job

    def upload(self, path: Path) -> int:
        """Send a file to a project, resuming after breaks. Returns the upload's id."""
        size, sent = path.stat().st_size, 0
        upload_id: int = self.send("POST", "uploads", {"filename": path.name, "size": size})["id"]
        with path.open("rb") as file, progress_bar(self._progress) as report:
            while sent < size:
                report(sent / size, f"Uploading {path.name}")
                file.seek(sent)
                if not (chunk := file.read(_CHUNK_BYTES)):
                    raise VeredaError(f"{path.name} shrank while it was being uploaded.")
                try:
                    address = f"uploads/{upload_id}?offset={sent}"
                    sent = self.request("PUT", address, content=chunk)["received"]
                except ServerError as error:
                    if error.status != 409:
                        raise
                    sent = error.problem["received"]
        return upload_id

    def download(self, path: str, target: Path, **query: Any) -> Path:
        def fetch() -> Path:
            with (
                self._open("GET", path, params=query) as response,
                atomic(target) as partial,
                partial.open("wb") as file,
            ):
                file.writelines(response.iter_bytes())
            return target

        return _retrying(fetch, harmless_twice=True)

    @contextmanager
    def _open(self, method: str, path: str, **options: Any) -> Iterator[httpx2.Response]:
        address = f"{self._root}/{path}".rstrip("/")
        if query := options.pop("params", None):
            options["params"] = {name: value for name, value in query.items() if value is not None}
        try:
            with self.http.stream(method, address, **options) as response:
                if not response.is_success:
                    response.read()
                    ours = response.headers.get("content-type") == "application/problem+json"
                    foreign = {"detail": f"{address} answered {response.status_code}."}
                    raise ServerError(response.status_code, response.json() if ours else foreign)
                yield response
        except httpx2.TransportError as error:
            raise ServerError(
                503, {"detail": f"{self.server} cannot be reached: {error}"}
            ) from error


def _retrying(ask: Callable[[], Answer], harmless_twice: bool) -> Answer:
    """Try again while the server is away, unless it may have acted and must not act twice."""
    for pause in _PAUSES_S:
        try:
            return ask()
        except ServerError as error:
            never_sent = isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            if not (never_sent or (harmless_twice and error.status in (502, 503, 504))):
                raise
        time.sleep(pause)
    return ask()


class Fetched(BaseModel):
    """Something on the server, as it was when it was fetched."""

    _api: Connection = PrivateAttr()
    """Counts paths from the project."""

    @classmethod
    def at(cls, api: Connection, fields: dict[str, Any]) -> Self:
        resource = cls.model_validate(fields)
        resource._api = api
        return resource


class Resource(Fetched):
    id: int
    name: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.name}>"

    __str__ = __repr__
