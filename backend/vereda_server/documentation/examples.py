"""Example requests and answers, by the name of their route. A test validates each."""

from typing import Any

_POINT = {"type": "Point", "coordinates": [-52.17, -3.34]}
_RING = [[-52.2, -3.3], [-52.19, -3.3], [-52.19, -3.29], [-52.2, -3.29], [-52.2, -3.3]]
_POLYGON = {"type": "Polygon", "coordinates": [_RING]}
_FOREST = {"scene_id": 1, "method": "forest", "params": {"trees": 50}}
_SCENE = {"scene": {"scene_id": 1}}
_WATER = [{"kind": "threshold", "formula": "nir", "high": 0.1, "label": "Water"}]
_MOMENT = "2026-07-14T09:30:00Z"

BODIES: dict[str, Any] = {
    "create_project": {"name": "Altamira", "description": "The dry season."},
    "change_project": {"area": _POLYGON},
    "import_project": {"upload_id": 1},
    "add_member": {"name": "analyst", "role": "editor"},
    "change_member": {"role": "viewer"},
    "invite_to_project": {"role": "labeller"},
    "create_token": {"name": "Notebook"},
    "create_user": {"name": "analyst"},
    "change_quotas": {"project_gb": 100},
    "create_upload": {"filename": "image.tif", "size": 4_915_200},
    "import_scene": {"upload_ids": [1], "name": "July"},
    "change_scene": {"date": "2026-07-14"},
    "create_class": {"name": "Wetland", "colour": "#88ccbb"},
    "change_class": {"name": "Mature forest"},
    "import_legend": {"upload_id": 1},
    "create_sample_set": {"name": "Field visits", "purpose": "test"},
    "change_sample_set": {"valid_from": "2026-06-01", "valid_to": "2026-09-30"},
    "inspect_sample_file": {"upload_ids": [1]},
    "import_samples": {"upload_ids": [1], "field": "class", "mapping": {"mata": "Forest"}},
    "create_sample": {"geometry": _POLYGON, "class_id": 1},
    "change_sample": {"revision": 1, "class_id": 2},
    "edit_samples": {
        "create": [{"geometry": _POINT, "class_id": 1, "client_key": "point-17"}],
        "delete": [{"id": 3, "revision": 1}],
    },
    "restore_sample": {"to_revision": 1},
    "preview": _FOREST,
    "review": _FOREST | {"op": "check_samples"},
    "classify": _FOREST | {"features": [{"op": "glcm", "params": {"band": 4}}], "name": "Map"},
    "train_model": _FOREST,
    "apply_model": {"scene_id": 1},
    "compare": {
        "feature_sets": [{"name": "Bands", "scene_id": 1}],
        "methods": [{"op": "mlc"}, {"op": "forest", "params": {"trees": 50}}],
    },
    "run_recipe": {
        "recipe": {
            "steps": [{"id": "clean", "op": "majority", "inputs": {"map": "rough"}}],
            "outputs": ["clean"],
        },
        "inputs": {"rough": {"result_id": 1}},
    },
    "rename_result": {"name": "Land cover, July"},
    "create_procedure": {"name": "Guided map", "inputs": _SCENE, "steps": _WATER},
    "preview_procedure": {"inputs": _SCENE, "steps": _WATER, "show": "values"},
    "save_template": {"title": "Forest with textures", "result_id": 1},
    "draw_reference_sample": {"map_id": 1, "method": "stratified", "size": 300},
    "calculate_allocation": {"map_id": 1, "target_standard_error": 0.02},
    "label_point": {"code": 1, "note": "Seen on both dates."},
    "estimate_accuracy": {"map_id": 1},
    "import_zones": {"upload_ids": [1], "field": "name"},
    "write_report": {"format": "xlsx"},
}

ANSWERS: dict[str, Any] = {
    "create_project": {
        "id": 1,
        "name": "Altamira",
        "description": "The dry season.",
        "example": False,
        "role": "owner",
        "area": None,
        "created_at": _MOMENT,
    },
    "create_upload": {"id": 1, "filename": "image.tif", "size": 4_915_200, "received": 0},
    "create_sample": {
        "type": "Feature",
        "id": 7,
        "geometry": _POLYGON,
        "properties": {
            "set_id": 1,
            "class_id": 1,
            "name": None,
            "revision": 1,
            "author": "analyst",
            "updated_at": _MOMENT,
        },
    },
    "get_job": {
        "id": 1,
        "kind": "import_scene",
        "name": "Import image.tif",
        "queue": "long",
        "state": "succeeded",
        "progress": 1,
        "message": "",
        "error": None,
        "outcome": {"scene_ids": [1]},
        "results": [],
        "created_at": _MOMENT,
        "started_at": _MOMENT,
        "finished_at": _MOMENT,
    },
}
