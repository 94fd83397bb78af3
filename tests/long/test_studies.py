"""Each published study, from the browser, on the simulated example and with nothing changed."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import Workspace
from tests.support import servers
from tests.support.programs import require
from vereda.workflows.templates import templates

_TIMEOUT_MS = 900_000


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with servers.vereda_server(tmp_path_factory.mktemp("studies"), "--demo") as started:
        yield started


@pytest.mark.parametrize("name", templates())
def test_a_study_runs_on_the_example(name, demo):
    chromium = require("chromium")

    def drive():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(base_url=demo.url, viewport={"width": 1366, "height": 768})
            run_study(Workspace(page), demo, templates()[name].title)

    with ThreadPoolExecutor(1) as pool:  # the browser tests' Playwright may hold this thread
        pool.submit(drive).result()


def run_study(workspace, server, title):
    page = workspace.page
    workspace.sign_in(server)
    page.get_by_role("link", name="Simulated landscape").first.click()
    workspace.step("Classify")
    workspace.button("Workflows").click()
    workspace.region("Workflows").get_by_role("button", name=title).click()
    workspace.button("Run").click()

    table = page.get_by_role("complementary").get_by_role("table").first
    expect(table.or_(page.get_by_role("alert"))).to_be_visible(timeout=_TIMEOUT_MS)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(workspace.region("Maps")).to_contain_text(f"({title})")
    results = page.request.get("/api/v1/projects/1/results").json()["items"]
    (closing,) = (one for one in results if one["name"] == title)
    assert str(closing["id"]) in map(workspace.address().get, ("comparison", "layer"))
    assert not [note for note in closing["notes"] if "for want of" in note]

    workspace.step("Assess")
    expect(page.get_by_role("table", name="Error matrix")).to_be_visible(timeout=120_000)
