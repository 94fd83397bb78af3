"""Store a small project on a server, or check that one still holds it. Only the public API is used.

    python scripts/stored_project.py make URL TOKEN > stored.json    # at the release that writes
    python scripts/stored_project.py check URL TOKEN < stored.json   # at any later one

The project is simulated from a seed, and has a record of every kind.
"""

import hashlib
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import rasterio

from vereda.client import Client, Project
from vereda.simulate import simulate

NAME = "Stored project, São Félix"


def make(client: Client, seed: int = 0) -> Project:
    project = client.create_project(NAME, "Simulated.")
    api = client.connection.under(f"projects/{project.id}")
    with TemporaryDirectory() as scratch:
        simulate(side_px=128, seed=seed).save(Path(scratch))
        scene = project.add_scene(Path(scratch, "image.tif"))
        project.add_samples(Path(scratch, "training.gpkg"))
        project.add_samples(Path(scratch, "test.gpkg"), purpose="test")
    classes, (edited, binned, *_) = api.items("classes"), api.items("samples")
    api.send("POST", "classes", {"name": "Várzea", "parent_id": classes[0]["id"]})
    api.send("PATCH", f"samples/{edited['id']}", {"revision": 1, "name": "Checked twice"})
    project.classify(scene, "mlc", name="Stale map")
    api.send("DELETE", f"samples/{binned['id']}")

    class_map = project.classify(scene, "mlc", name="Map")
    api.run(f"results/{class_map.id}/assessments", {})
    project.save_template(class_map, "Template")
    project.start_procedure(scene, "Procedure").threshold("nir", high=0.1, label="Water")
    reference = project.draw_reference(class_map, size=18, allocation="equal", seed=seed)
    for number in range(1, 19):  # made-up labels
        label = {"code": classes[number % len(classes)]["code"], "note": f"Point {number}"}
        api.send("PUT", f"reference-samples/{reference.id}/points/{number}/label", label)
    api.run(f"reference-samples/{reference.id}/estimates", {})
    return project


def describe(client: Client, project_id: int) -> dict[str, Any]:
    """What the project holds, with names in place of ids, so that it is equal on any server."""
    api = client.connection.under(f"projects/{project_id}")

    def only(rows: list[dict[str, Any]], *fields: str) -> list[dict[str, Any]]:
        return [{field: row[field] for field in fields} for row in rows]

    def names(path: str) -> dict[int | None, str | None]:
        return {None: None} | {row["id"]: row["name"] for row in api.items(path)}

    def sample(feature: dict[str, Any]) -> dict[str, Any]:
        about = feature["properties"]
        return only([about], "name", "author", "revision", "updated_at")[0] | {
            "geometry": feature["geometry"],
            "class": classes[about["class_id"]],
            "set": sets[about["set_id"]],
            "states": len(api.get(f"samples/{feature['id']}/history"))
            if about["revision"] > 1
            else 1,
        }

    def result(row: dict[str, Any]) -> dict[str, Any]:
        found = only([row], "name", "kind", "stale", "legend", "table", "notes", "created_at")[0]
        if row["layer"]:
            with TemporaryDirectory() as scratch:
                path = api.download(f"results/{row['id']}/download", Path(scratch, "result.tif"))
                with rasterio.open(path) as file:
                    found["pixels"] = hashlib.sha256(file.read().tobytes()).hexdigest()
        roots = api.get(f"results/{row['id']}/lineage")["roots"]
        return found | {
            "parent": results.get(row["parent_id"]),
            "scenes": [scenes[one] for one in row["scene_ids"]],
            "roots": only(roots, "title", "changed", "deleted"),
        }

    def scene(row: dict[str, Any]) -> dict[str, Any]:
        west, south, east, north = row["bounds"]
        middle = {"lon": (west + east) / 2, "lat": (south + north) / 2}
        pixel = api.get(f"layers/{row['layer']}/pixel", **middle)["values"]
        return only([row], "name", "crs", "bounds", "bands", "date")[0] | {"middle": pixel}

    def reference(row: dict[str, Any]) -> dict[str, Any]:
        design = json.loads(api.get(f"reference-samples/{row['id']}/export", format="json"))
        return {"name": row["name"], "map": results[row["map_id"]], "sample": design["sample"]}

    classes, sets, scenes, results = map(names, ("classes", "sample-sets", "scenes", "results"))
    return {
        "project": only([api.get("")], "name", "description", "area"),
        "classes": [
            only([row], "name", "code", "colour")[0] | {"parent": classes[row["parent_id"]]}
            for row in api.items("classes")
        ],
        "scenes": [scene(row) for row in api.items("scenes")],
        "sets": only(api.items("sample-sets"), "name", "purpose", "sample_count"),
        "samples": [sample(feature) for feature in api.items("samples")],
        "bin": only(api.items("bin"), "kind", "name", "deleted_by"),
        "results": [result(row) for row in api.items("results")],
        "references": [reference(row) for row in api.items("reference-samples")],
        "procedures": [
            only([row], "name", "steps")[0] | {"scene": scenes[row["inputs"]["scene"]["scene_id"]]}
            for row in api.items("procedures")
        ],
        "templates": only([t for t in api.items("templates") if t["recipe"]], "title", "recipe"),
    }


def differences(stored: Any, found: Any, place: str = "") -> list[str]:
    """Where `found` lacks or contradicts what was stored. A later release may add fields."""
    if isinstance(stored, dict) and isinstance(found, dict):
        pairs = [(key, value, found.get(key)) for key, value in stored.items()]
    elif isinstance(stored, list) and isinstance(found, list) and len(stored) == len(found):
        pairs = [(str(n), *pair) for n, pair in enumerate(zip(stored, found, strict=True))]
    else:
        return [] if stored == found else [f"{place}: {stored!r:.80} became {found!r:.80}"]
    return [line for key, *pair in pairs for line in differences(*pair, f"{place}/{key}")]


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("make", "check"):
        sys.exit(__doc__)
    server = Client(*sys.argv[2:], progress=False)
    if sys.argv[1] == "make":
        made = make(server).id
        json.dump({"project_id": made, "holds": describe(server, made)}, sys.stdout, indent=1)
    else:
        kept = json.load(sys.stdin)
        sys.exit("\n".join(differences(kept["holds"], describe(server, kept["project_id"]))) or 0)
