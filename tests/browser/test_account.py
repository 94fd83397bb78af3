import httpx2
from playwright.sync_api import expect


def test_a_wrong_password_is_refused_in_place(page, server):
    page.goto("/")
    page.get_by_label("User name").fill(server.admin_name)
    page.get_by_label("Password", exact=True).fill("not the password")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("password")
    expect(page.get_by_label("User name")).to_have_value(server.admin_name)


def test_a_token_works_until_it_is_revoked(signed_in, server):
    page = signed_in
    page.goto("/#/tokens")
    page.get_by_label("Token name").fill("Notebook")
    page.get_by_role("button", name="Create token").click()
    secret = page.get_by_label("new token", exact=True).inner_text()

    def status():
        headers = {"Authorization": f"Bearer {secret}"}
        return httpx2.get(f"{server.url}/api/v1/projects", headers=headers).status_code

    assert status() == 200
    page.get_by_role("button", name="Revoke Notebook").click()
    page.get_by_role("button", name="Revoke", exact=True).click()
    expect(page.get_by_role("cell", name="Notebook")).to_have_count(0)
    assert status() == 401


def test_signing_out_ends_the_session(signed_in, server):
    page = signed_in
    page.goto("/")
    page.get_by_role("button", name=server.admin_name).click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert page.request.get("/api/v1/session").status == 401
