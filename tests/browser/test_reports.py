from playwright.sync_api import expect

from tests.browser.driver import JOB_TIMEOUT_MS

HOSTILE = "<img src=x onerror=alert(1)> {{ 7*7 }}"


def test_errors_change_and_zones_are_reported_and_published(
    project, open_workspace, landscape_files, browser, tmp_path
):
    project.add_scene(landscape_files.image)
    project.import_samples(landscape_files.training)
    test_set = project.call("POST", "sample-sets", json={"name": "Test", "purpose": "test"})
    project.run(
        f"sample-sets/{test_set['id']}/imports", upload_ids=project.upload(landscape_files.test)
    )
    scene = {"scene_id": project.items("scenes")[0]["id"], "method": "mlc"}
    project.run("classifications", **scene, name="Earlier", bands=[1, 2])
    later = project.run("classifications", **scene, name=HOSTILE)["results"][0]
    project.run(f"results/{later['id']}/assessments")
    workspace = open_workspace("assess")
    page = workspace.page

    for section in ("Errors", "Change", "Areas by zone"):
        workspace.button(section).click()
    workspace.button("Find the errors").click()
    expect(workspace.region("By confidence")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    expect(page.locator(".leaflet-local-accuracy-pane img").first).to_be_attached()

    workspace.button("Compare two dates").click()
    workspace.choose("Loss and gain of", later["legend"][0]["name"])
    workspace.press("Tab")
    workspace.button("Map change").click()
    expect(page.get_by_role("table", name="From-to matrix")).to_be_visible(timeout=JOB_TIMEOUT_MS)
    workspace.upload("Import zones", landscape_files.test)
    workspace.button("Import").click()
    zones = page.get_by_role("table", name="Areas by zone")
    expect(zones).to_contain_text("Loss of", timeout=JOB_TIMEOUT_MS)

    workspace.step("Share")
    with page.expect_download(timeout=JOB_TIMEOUT_MS) as download:
        workspace.button("Download the report").click()
    download.value.save_as(saved := tmp_path / "report.html")
    workspace.button("Publish the report").click()
    link = page.get_by_label("public link", exact=True).inner_text(timeout=JOB_TIMEOUT_MS)

    reader, asked, complaints = browser.new_page(), [], []
    reader.on("request", lambda sent: asked.append(sent.url))
    reader.on("console", lambda message: complaints.append(message.text))
    for address in (saved.as_uri(), link):
        reader.goto(address)
        expect(reader.get_by_role("heading", level=1)).to_contain_text(HOSTILE)
        expect(reader.locator(".leaflet-image-layer")).to_be_visible()
        expect(reader.get_by_role("heading", name="Areas by zone")).to_be_visible()
    assert (asked, complaints) == ([saved.as_uri(), link], [])
    reader.emulate_media(media="print")
    expect(reader.get_by_role("img", name="with coordinates and a scale bar")).to_be_visible()

    workspace.button("Withdraw").click()
    page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(workspace.button("Publish the report")).to_be_visible()
    assert reader.goto(link).status == 404
    reader.close()
