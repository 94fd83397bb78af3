"""A small STAC API with its assets, served on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

import numpy as np

from tests.support.rasters import grid_of, write_tiff

SIDE = 1536
GRID = grid_of(SIDE, SIDE, 10)


@contextmanager
def serving(answer):
    """`answer(handler)` gives a status, headers and content. `sent` lists each path and size."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, content = answer(self)
            sent.append((self.path, len(content)))
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(content)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *args):
            """Keeps the test's output quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", sent=sent)
        server.shutdown()


@contextmanager
def catalogue(folder):
    """Three Sentinel-2 items. `redirects`, `hrefs` and `next_page` make it point elsewhere."""
    random = np.random.default_rng(0)
    layers = {
        "red": random.integers(1200, 3000, (SIDE, SIDE), "u2"),
        "swir16": random.integers(1200, 3000, (SIDE // 2, SIDE // 2), "u2"),
        "scl": np.tile(np.array([[9], [4], [4], [4]], "u1"), (SIDE // 8, SIDE // 2)),
    }
    for key, values in layers.items():
        grid = grid_of(*values.shape, 10 * SIDE // len(values))
        write_tiff(folder / f"{key}.tif", values, grid, tiled=True)

    def item(day, cloud):
        scaled = {"raster:bands": [{"scale": 0.0001, "offset": -0.1, "nodata": 0}]}
        facts = {
            "red": scaled | {"eo:bands": [{"common_name": "red", "center_wavelength": 0.665}]},
            "swir16": scaled | {"eo:bands": [{"common_name": "swir16", "center_wavelength": 1.61}]},
            "scl": {},
            "visual": {"eo:bands": [{"common_name": "green"}]},
        }
        return {
            "type": "Feature",
            "id": f"S2A_{day}_L2A",
            "collection": "sentinel-2-l2a",
            "bbox": GRID.lonlat_bounds,
            "properties": {
                "datetime": f"{day}T13:47:00Z",
                "platform": "sentinel-2a",
                "eo:cloud_cover": cloud,
            },
            "assets": {
                key: {"href": site.hrefs.get(key, f"{site.url}/{key}.tif"), "type": "image/tiff"}
                | more
                for key, more in facts.items()
            },
        }

    def search(query):
        start, end = query.get("datetime", "../..").replace("/..", "/9").split("/")
        west, _, east, _ = map(float, query.get("bbox", "-180,-90,180,90").split(","))
        return [
            found
            for found in (item("2023-06-01", 4), item("2023-07-01", 70), item("2023-08-01", 12))
            if start <= found["properties"]["datetime"] <= end
            and found["id"] == query.get("ids", found["id"])
            and west < found["bbox"][2]
            and east > found["bbox"][0]
        ]

    def answer(request):
        path, _, query = request.path.partition("?")
        if path in site.redirects:
            return 302, {"Location": site.redirects[path]}, b""
        if path.endswith(".tif"):
            content = (folder / path.rpartition("/")[2]).read_bytes()
            first, last = map(int, request.headers["Range"].removeprefix("bytes=").split("-"))
            part = content[first : last + 1]
            span = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
            return 206, {"Content-Range": span}, part
        if path == "/search":
            page = {"type": "FeatureCollection", "features": search(dict(parse_qsl(query)))}
            page["links"] = [{"rel": "next", "href": site.next_page}] if site.next_page else []
        elif path == "/collections":
            extent = {
                "spatial": {"bbox": [GRID.lonlat_bounds]},
                "temporal": {"interval": [["2023-01-01T00:00:00Z", None]]},
            }
            page = {
                "collections": [
                    {"id": "sentinel-2-l2a", "title": "Sentinel-2 Level-2A", "extent": extent}
                ]
            }
        else:
            classes = ("core", "item-search", "collections")
            page = {
                "type": "Catalog",
                "stac_version": "1.0.0",
                "id": "test",
                "description": "Simulated",
                "conformsTo": [f"https://api.stacspec.org/v1.0.0/{name}" for name in classes],
                "links": [
                    {"rel": "search", "href": f"{site.url}/search", "type": "application/geo+json"},
                    {"rel": "data", "href": f"{site.url}/collections", "type": "application/json"},
                ],
            }
        return 200, {"Content-Type": "application/json"}, json.dumps(page).encode()

    with serving(answer) as site:
        site.layers, site.redirects, site.hrefs, site.next_page = layers, {}, {}, None
        yield site
