import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import ProjectApi, Workspace
from tests.support.programs import require

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    chromium = require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    """A visitor who has not signed in. A script error or a request elsewhere fails the test."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 768})
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    context.close()
    assert not faults


@pytest.fixture
def signed_in(page, server):
    answer = page.request.post(
        "/api/v1/session",
        data={"name": server.admin_name, "password": server.admin_password},
        headers={"X-Requested-With": "vereda"},
    )
    assert answer.ok
    return page


@pytest.fixture
def http(server):
    headers = {"Authorization": f"Bearer {server.token}"}
    with httpx2.Client(base_url=f"{server.url}/api/v1/", headers=headers, timeout=30) as client:
        yield client


@pytest.fixture
def project(http, request):
    return ProjectApi(http, request.node.name[:60])


@pytest.fixture
def open_workspace(signed_in, project):
    """Opens `project` at a step, once the test has set it up."""

    def open_at(step):
        signed_in.goto(f"/#/projects/{project.id}?step={step}")
        workspace = Workspace(signed_in)
        expect(workspace.map).to_be_visible()
        return workspace

    return open_at
