"""Retakes the README's picture from the simulated example: python -m tests.browser.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import JOB_TIMEOUT_MS, Workspace
from tests.support.programs import require
from tests.support.servers import vereda_server

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "workspace.png"


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        vereda_server(Path(folder), "--demo") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=require("chromium"))
        page = browser.new_page(base_url=server.url, viewport={"width": 1600, "height": 860})
        workspace = Workspace(page)
        workspace.sign_in(server)
        page.get_by_text("Simulated landscape", exact=True).click()
        workspace.classify()
        workspace.step("Assess")
        expect(page.get_by_role("table", name="Error matrix")).to_be_visible(timeout=JOB_TIMEOUT_MS)
        expect(workspace.region("Jobs")).to_be_empty()
        workspace.button("Zoom to the scene").dispatch_event("click")
        workspace.wait_for_tiles()
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
