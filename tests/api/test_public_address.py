"""Headers, cookies and links, with and without a proxy's address."""

import re

import pytest

from tests.support.api import Caller
from tests.support.archives import new_app
from vereda.errors import VeredaError
from vereda_server.startup import open_site


@pytest.mark.parametrize(
    ("public", "path", "secure"),
    [("", "/", False), ("https://maps.example/lab/vereda/", "/lab/vereda/", True)],
)
def test_cookies_and_headers_fit_the_public_address(tmp_path, public, path, secure):
    app = new_app(tmp_path, public_url=public)
    user = Caller.new_user(app, "a long password")
    answer = user.request(
        "POST", "session", json={"name": user.name, "password": "a long password"}
    )
    cookies = [set(one.split("; ")) for one in answer.headers.get_list("set-cookie")]
    assert [(f"Path={path}" in one, "Secure" in one) for one in cookies] == [(True, secure)] * 2
    assert f"Path={path};" in user.request("DELETE", "session").headers["set-cookie"]
    assert ("strict-transport-security" in answer.headers) == secure
    for headers in (answer.headers, Caller(app).request("GET", "projects", 401).headers):
        assert "default-src 'self'" in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"
    links = user.new_project().get("ogc")["links"]
    assert all(link["href"].startswith(public or "http://testserver/") for link in links)
    app.state.site.engine.dispose()


@pytest.mark.parametrize("address", ["maps.example/vereda", "https://maps.example/a;b", "/vereda"])
def test_half_an_address_is_refused_on_starting(tmp_path, monkeypatch, address):
    monkeypatch.setenv("VEREDA_PUBLIC_URL", address)
    with pytest.raises(VeredaError, match="whole address"):
        open_site(tmp_path)


def test_the_workspace_is_sent_compressed(user):
    page = user.http.get("/").text
    script = user.http.get(re.findall(r'src="\.?(/assets/[^"]+)"', page)[0])
    assert script.headers["content-encoding"] == "gzip"
    assert script.num_bytes_downloaded < len(script.content) / 2
