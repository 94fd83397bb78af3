"""The documented nginx block, on loopback, with TLS and a path prefix."""

import re
import subprocess

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.stored_project import make
from tests.browser.driver import JOB_TIMEOUT_MS, Workspace
from tests.support import servers
from tests.support.documents import blocks
from tests.support.programs import eventually, free_port, require
from tests.support.tiles import middle_tile
from vereda.client import Client

FRAME = """
daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  {server}
}}
"""


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder, outer, inner = tmp_path_factory.mktemp("proxy"), free_port(), free_port()
    certify = "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out certificate.pem "
    certify += "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([require("openssl"), *certify.split()], cwd=folder, check=True)
    (block,) = blocks("deployment.md", "nginx")
    block = block.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8000", f":{inner}")
    (folder / "nginx.conf").write_text(FRAME.format(server=block.replace("/etc/ssl/vereda/", "")))
    nginx = [require("nginx"), "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]
    public = {"VEREDA_PUBLIC_URL": f"https://127.0.0.1:{outer}/vereda"}
    with pytest.MonkeyPatch.context() as patched, servers.running(nginx, folder / "nginx.log"):
        patched.setenv("SSL_CERT_FILE", str(folder / "certificate.pem"))
        eventually((folder / "nginx.pid").exists)
        with servers.vereda_server(folder, "--port", inner, environment=public) as server:
            assert server.url == public["VEREDA_PUBLIC_URL"]  # the set-up link went through it
            server.client = Client(server.url, server.token)
            server.project = make(server.client)
            yield server


def test_every_link_leads_through_the_proxy(proxied, tmp_path):
    client, project = proxied.client, proxied.project
    class_map = project.results("map")[-1]
    tile = class_map.tiles.format(**middle_tile(class_map.tilejson()))
    invited = [project.invite().link, client.create_user("analyst").reset_link()]
    for link in (tile, class_map.publish(), *invited, f"{proxied.url}/api/v1/docs"):
        assert link.startswith(f"{proxied.url}/")
        answer = httpx2.get(link, timeout=60)
        assert answer.is_success
        assert "max-age" in answer.headers["strict-transport-security"]
    for link in client.api.get_ogc_landing(project.id)["links"]:
        assert client.connection.http.get(link["href"]).is_success
    assert client.connection.get("openapi.json")["servers"] == [{"url": proxied.url}]
    assert client.import_project(project.export(tmp_path / "a.zip")).name == project.name

    size = 5_000_000  # past nginx's own default
    upload = client.api.create_upload(project.id, {"filename": "a", "size": size})["id"]
    assert client.api.append_to_upload(project.id, upload, bytes(size))["received"] == size


def test_the_workspace_stays_under_the_prefix(proxied):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require("chromium"))
        page, faults = browser.new_page(ignore_https_errors=True), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "request",
            lambda sent: re.match(f"blob:|{proxied.url}", sent.url) or faults.append(sent.url),
        )
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.goto(proxied.url)  # with no last slash
        page.get_by_label("User name").fill(proxied.admin_name)
        page.get_by_label("Password", exact=True).fill(proxied.admin_password)
        workspace = Workspace(page)
        workspace.button("Sign in").click()
        expect(workspace.button("New project")).to_be_visible(timeout=JOB_TIMEOUT_MS)
        cookies = page.context.cookies()
        assert {(one["path"], one["secure"], one["httpOnly"]) for one in cookies} == {
            ("/vereda/", True, True)
        }

        page.goto(f"{proxied.url}/#/projects/{proxied.project.id}?step=share")
        with page.expect_download(timeout=JOB_TIMEOUT_MS) as download:
            page.get_by_role("link", name="Map alone").click()
        assert download.value.path().read_bytes().startswith(b"II")
        workspace.wait_for_tiles()
        assert page.locator("img.leaflet-tile-loaded, canvas.leaflet-tile-loaded").count()
        links = page.eval_on_selector_all("a[href]", "all => all.map(link => link.href)")
        assert [link for link in links if not link.startswith(f"{proxied.url}/")] == []
    assert not faults
