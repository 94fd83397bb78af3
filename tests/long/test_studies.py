"""Each published study, from the browser, on the simulated example and with nothing changed."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, http, page, signed_in  # noqa: F401
from tests.browser.driver import Workspace
from vereda.workflows.templates import templates

_STUDY_TIMEOUT_MS = 900_000


@pytest.mark.parametrize("name", templates())
def test_a_study_runs_on_the_example(name, signed_in, http):  # noqa: F811
    projects = http.get("projects").json()["items"]
    (example,) = (one["id"] for one in projects if one["name"] == "Simulated landscape")
    signed_in.goto(f"/#/projects/{example}?step=classify")
    workspace, title = Workspace(signed_in), templates()[name].title
    workspace.region("Workflows").get_by_role("button", name=title).click()
    workspace.button("Run").click()

    table = signed_in.get_by_role("complementary").get_by_role("table").first
    expect(table.or_(signed_in.get_by_role("alert"))).to_be_visible(timeout=_STUDY_TIMEOUT_MS)
    expect(signed_in.get_by_role("alert")).to_have_count(0)
    expect(workspace.region("Maps")).to_contain_text(f"({title})")
    results = http.get(f"projects/{example}/results").json()["items"]
    (closing,) = (one for one in results if one["name"] == title)
    assert str(closing["id"]) in map(workspace.address().get, ("comparison", "layer"))
    assert not [note for note in closing["notes"] if "for want of" in note]

    workspace.step("Assess")
    expect(signed_in.get_by_text("Overall accuracy").first).to_be_visible(timeout=_STUDY_TIMEOUT_MS)
