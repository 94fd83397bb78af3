from playwright.sync_api import expect

from tests.browser.driver import Workspace


def test_two_people_work_in_one_project(browser, server, project, open_workspace, landscape_files):
    project.add_scene(landscape_files.image)
    project.add_classes("Forest", "Water", "Urban")
    owner = open_workspace("samples")
    owner.button("Members").click()
    owner.button("Invite by link").click()
    link = owner.page.get_by_label("invitation link", exact=True).inner_text()
    owner.press("Escape")

    with browser.new_context(viewport=owner.page.viewport_size) as context:
        guest = Workspace(context.new_page())
        guest.page.goto(link)
        guest.page.get_by_label("User name").fill("Colleague")
        guest.page.get_by_label("Password", exact=True).fill("long enough")
        guest.button("Create account").click()
        guest.step("Samples")
        guest.wait_for_tiles()

        def shows(workspace, name, count):
            row = workspace.page.locator(".class-row", has_text=name)
            expect(row.locator(".numeric").first).to_have_text(str(count))

        # One draws, and the other sees it come.
        guest.press("r")
        guest.click(guest.from_centre(-40, -30), guest.from_centre(40, 30))
        guest.press("Escape")
        shows(owner, "Forest", 1)

        # Both change its class, while the owner hears no news.
        owner.page.route("**/activity*", lambda route: route.abort())
        guest.click(guest.from_centre(0, 0))
        guest.press("2")
        guest.wait_until_saved()
        owner.click(owner.from_centre(0, 0))
        owner.press("3")
        expect(owner.region("Their version")).to_contain_text("Water")
        expect(owner.region("Their version")).to_contain_text("Colleague")
        expect(owner.region("Your version")).to_contain_text("Urban")
        owner.button("Keep mine").click()
        owner.page.unroute("**/activity*")
        shows(guest, "Urban", 1)

        owner.button("History of this sample by Colleague").click()
        owner.button("Restore version 1").click()
        owner.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        shows(guest, "Forest", 1)

        guest.press("Delete")
        shows(owner, "Forest", 0)
        owner.button("Bin").click()
        owner.button("Restore 1 sample of Forest").click()
        expect(owner.page.get_by_text("The bin is empty.")).to_be_visible()
        owner.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        shows(guest, "Forest", 1)

        # As a viewer the guest can only look, and once removed not even that.
        owner.button("Members").click()
        owner.choose("Role of Colleague", "Viewer")
        expect(guest.page.get_by_role("note")).to_contain_text("You are a viewer")
        expect(guest.button("Polygon")).to_be_disabled()
        guest.click(guest.from_centre(0, 0))
        owner.button("Remove Colleague").click()
        owner.button("Remove").click()
        expect(guest.page.get_by_role("alert")).to_contain_text("You have no project")

    owner.page.goto("/#/administration")
    expect(owner.region("Users")).to_contain_text("Colleague")
    owner.button("Invite by link").click()
    owner.page.get_by_role("tab", name="Workers and queue").click()
    expect(owner.region("Workers")).to_contain_text("Alive")
    owner.page.get_by_role("tab", name="Storage and quotas").click()
    owner.button("Remove unused files").click()
    expect(owner.region("Storage")).to_contain_text("Freed")
