"""The only way out to the network. Every request passes the list of hosts, redirects included."""

import io
from collections.abc import Iterable
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from vereda.errors import LimitExceeded, UnreadableFile, VeredaError

MAX_ANSWER_BYTES = 64 * 2**20
_TIMEOUT_S = 30
_READ_AHEAD_BYTES = 2**16


class Unlisted(VeredaError):
    """An address is on a host that the administrator has not listed."""


def origin(address: str) -> str:
    """Scheme, host and port. A bare host name means HTTPS."""
    parts = parse_url(address if "://" in address else f"https://{address}")
    port = parts.port or {"https": 443, "http": 80}.get(parts.scheme or "")
    return f"{parts.scheme}://{parts.host}:{port}"


def listed_session(hosts: Iterable[str]) -> requests.Session:
    session = requests.Session()
    session.max_redirects = 5
    adapter = _Listed({origin(host) for host in hosts})
    for scheme in ("http://", "https://"):
        session.mount(scheme, adapter)
    return session


def fetch(session: requests.Session, request: requests.Request) -> requests.Response:
    address = str(request.url).partition("?")[0][:200]  # the query may hold a signature
    try:
        prepared = session.prepare_request(request)
        settings = session.merge_environment_settings(str(prepared.url), {}, None, None, None)
        response = session.send(prepared, **settings)
    except (requests.exceptions.InvalidSchema, requests.exceptions.MissingSchema) as error:
        raise Unlisted(f"'{address}' does not lead to a web address.") from error
    except (requests.RequestException, HTTPError) as error:
        raise UnreadableFile(f"{address} does not answer. Try again later.") from error
    if not response.ok:
        raise UnreadableFile(
            f"{address} answered with status {response.status_code}. "
            "The item may have gone, or need an account."
        )
    return response


class _Listed(HTTPAdapter):
    def __init__(self, origins: set[str]) -> None:
        super().__init__(max_retries=2)
        self._origins = origins

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        if (wanted := origin(request.url or "")) not in self._origins:
            raise Unlisted(
                f"The catalogue points to {wanted}, which is not a listed host. "
                "An administrator can add it to VEREDA_STAC_ASSET_HOSTS."
            )
        options["timeout"] = _TIMEOUT_S
        response = super().send(request, *args, **options)
        content = response.raw.read(MAX_ANSWER_BYTES + 1, decode_content=True)
        if len(content) > MAX_ANSWER_BYTES:
            response.close()
            raise LimitExceeded(f"{wanted} sent more than {MAX_ANSWER_BYTES // 2**20} MB at once.")
        response._content = content
        return response


class RemoteFile(io.RawIOBase):
    """A file read by HTTP ranges. GDAL's own reader would follow a redirect anywhere."""

    def __init__(self, session: requests.Session, address: str) -> None:
        self._session, self._address, self._position = session, address, 0
        self.failure: VeredaError | None = None
        """Why a read came back short. An exception cannot pass through GDAL."""
        self._fetch(0, _READ_AHEAD_BYTES)

    def read(self, size: int = -1, /) -> bytes:
        end = self.size if size < 0 else min(self._position + size, self.size)
        if end <= self._position or self.failure:
            return b""
        if not self._start <= self._position < end <= self._start + len(self._held):
            try:
                self._fetch(self._position, max(end - self._position, _READ_AHEAD_BYTES))
            except VeredaError as error:
                self.failure = error
                return b""
        content = self._held[self._position - self._start : end - self._start]
        self._position += len(content)
        return content

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def close(self) -> None:
        """GDAL opens a file several times, and there is nothing to release."""

    def _fetch(self, start: int, length: int) -> None:
        headers = {"Range": f"bytes={start}-{start + length - 1}", "Accept-Encoding": "identity"}
        response = fetch(self._session, requests.Request("GET", self._address, headers))
        total = response.headers.get("Content-Range", "").rpartition("/")[2]
        self._held: bytes = response.content
        is_part = response.status_code == 206 and total.isdecimal()
        self._start, self.size = (start, int(total)) if is_part else (0, len(self._held))
