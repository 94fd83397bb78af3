"""Works the workspace as a person does: by roles and labels, with the mouse and the keys."""

import math
import time
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Page, expect

JOB_TIMEOUT_MS = 90_000  # the first job of a run compiles its kernels


def _mercator(lon, lat):
    return lon / 360, -math.asinh(math.tan(math.radians(lat))) / (2 * math.pi)


class Workspace:
    def __init__(self, page: Page):
        self.page = page
        self.map = page.get_by_role("application", name="Map")
        self.save_status = page.get_by_role("status", name="Saving")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def sign_in(self, server):
        self.page.goto("/")
        self.page.get_by_label("User name").fill(server.admin_name)
        self.page.get_by_label("Password", exact=True).fill(server.admin_password)
        self.button("Sign in").click()

    def step(self, title):
        self.page.get_by_role("navigation", name="Steps").get_by_role("button", name=title).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()

    def upload(self, label, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=label).click()
        chooser.value.set_files(paths)

    def add_class(self, name):
        field = self.page.get_by_label("New class")
        field.fill(name)
        field.press("Enter")
        expect(self.button(f"Edit {name}")).to_be_attached()
        field.blur()

    def classify(self):
        self.step("Classify")
        self.region("Classify").get_by_role("button", name="Classify", exact=True).click()
        expect(self.page.get_by_role("table", name="Class areas")).to_be_visible(
            timeout=JOB_TIMEOUT_MS
        )

    def address(self):
        query = urlsplit(urlsplit(self.page.evaluate("location.href")).fragment).query
        return {name: values[0] for name, values in parse_qs(query).items()}

    def look_at(self, lon, lat, zoom):
        path = urlsplit(self.page.url).fragment.partition("?")[0]
        params = self.address() | {"view": f"{lat:.6f},{lon:.6f},{zoom}"}
        query = "&".join(f"{name}={value}" for name, value in params.items())
        self.page.evaluate(
            """hash => new Promise(done => {
                addEventListener("hashchange", () => setTimeout(done), {once: true});
                location.hash = hash;
            })""",
            f"{path}?{query}",
        )

    def on_screen(self, lon, lat):
        """Where a place is on the page, worked out from the view in the address."""
        centre_lat, centre_lon, zoom = map(float, self.address()["view"].split(","))
        (x, y), (centre_x, centre_y) = _mercator(lon, lat), _mercator(centre_lon, centre_lat)
        box, scale = self.map.bounding_box(), 256 * 2**zoom
        return (
            box["x"] + box["width"] / 2 + (x - centre_x) * scale,
            box["y"] + box["height"] / 2 + (y - centre_y) * scale,
        )

    def from_centre(self, right, down):
        box = self.map.bounding_box()
        return box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2 + down

    def click(self, *points):
        for point in points:
            self.page.mouse.move(*point)
            self.page.mouse.click(*point)

    def drag(self, start, *path):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for point in path:
            self.page.mouse.move(*point, steps=4)
        self.page.mouse.up()

    def draw_polygon(self, corners):
        self.click(*corners, corners[0])

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def wait_until_saved(self):
        expect(self.save_status).to_have_text("All edits saved")

    def wait_for_tiles(self):
        self.page.wait_for_function(
            """() => {
                const tiles = [...document.querySelectorAll("img.leaflet-tile")];
                return tiles.length && tiles.every(tile => tile.complete);
            }"""
        )


class ProjectApi:
    """One project over REST, to set a test up and to see what the server really holds."""

    def __init__(self, http, name):
        self.http = http
        self.id = http.post("projects", json={"name": name}).raise_for_status().json()["id"]

    def call(self, method, route, **options):
        answer = self.http.request(method, f"projects/{self.id}/{route}", **options)
        return answer.raise_for_status().json()

    def items(self, route):
        return self.call("GET", route, params={"limit": 10_000})["items"]

    def upload(self, path):
        size = path.stat().st_size
        upload = self.call("POST", "uploads", json={"filename": path.name, "size": size})
        self.call("PUT", f"uploads/{upload['id']}", params={"offset": 0}, content=path.read_bytes())
        return [upload["id"]]

    def run(self, route, **body):
        job = self.call("POST", route, json=body)
        deadline = time.monotonic() + JOB_TIMEOUT_MS / 1000
        while job["state"] in ("queued", "running") and time.monotonic() < deadline:
            job = self.call("GET", f"jobs/{job['id']}", params={"wait": 4})
        assert job["state"] == "succeeded", job
        return job

    def add_scene(self, path):
        self.run("scenes", upload_ids=self.upload(path))

    def add_classes(self, *names):
        return [self.call("POST", "classes", json={"name": name})["id"] for name in names]

    def import_samples(self, path):
        training = self.items("sample-sets")[0]["id"]
        self.run(f"sample-sets/{training}/imports", upload_ids=self.upload(path), field="class")
