"""How each operation is called. A new one needs a line here only if it takes unusual inputs."""

from functools import cache

from benchmarks.operations.inputs import MADE
from tests.support.examples import all_examples
from vereda.engine.operation import Port
from vereda.engine.recipe import Recipe, Step
from vereda.engine.registry import operations

_BY_KIND = {
    "image": "scene",
    "map": "map",
    "segments": "segments",
    "samples": "training",
    "shapes": "training",
    "reference": "design",
    "model": "model",
}
_BY_PORT = {"after": "smooth_map", "sharp": "pan", "mask": "map"}
_SERIES = {"image": "series"}
_DATE = {"image": "date1"}
_OPEN = {"map": "open_map"}
_OBJECTS = {"image": "attributes", "model": "object_model"}
_VOTERS = {"images": ["features"] * 2, "models": ["voter"] * 2}
_UNUSUAL = {
    "mask_quality": {"image": "flagged"},
    "time_series": {"images": ["date1", "date2", "date3"]},
    "rasterize": {"samples": "training"},
    "edit_map": {"polygons": "test"},
    "rule_tree": _OPEN | {"images": ["scene"]},
    "compare": {"images": ["scene"]},
    "error_patterns": {"reference": "design"},
    "local_accuracy": {"reference": "design"},
    **dict.fromkeys(["classify_objects", "cross_validate_objects"], _OBJECTS),
    **dict.fromkeys(["scene_clouds", "scene_water", "scene_features"], _DATE),
    **dict.fromkeys(["vote_scenes", "scene_curve", "scene_trials", "tidal_mismatch"], _VOTERS),
    **dict.fromkeys(["select_dates", "time_statistics", "composite"], _SERIES),
    **dict.fromkeys(["time_signatures", "suggested_dates"], _SERIES),
    **dict.fromkeys(["threshold", "open_values", "find_clusters", "cluster_numbers"], _OPEN),
    **dict.fromkeys(["label_clusters_by_samples", "assign_clusters"], _OPEN),
}
_RULES = {"rules": [{"earlier": "Pasture", "later": "Forest", "change": "later", "to": "Regrowth"}]}
_DEFAULTS = ("forest", "knn", "artmap", "mlp", "mlc", "blend", "time_series", "best_textures")
_PARAMS = {name: {} for name in _DEFAULTS} | {"zones": {"field": "class"}}
_PARAMS |= dict.fromkeys(["correct_transitions", "count_corrections"], _RULES)
_PARAMS["segment_view"] = {"bbox": (-360, -3.45, 360, 90)}  # the scenes' northern 700 rows
"""In place of the tests' examples, which are cut down or made for other inputs."""
_examples = cache(all_examples)


def _usual(name: str, port: Port) -> str | list[str]:
    if (name, port.kind) == ("reference", "samples"):
        return "test"
    source = name if name in MADE else _BY_PORT.get(name) or _BY_KIND[port.kind]
    return [source, "smooth_map" if source == "map" else source] if port.many else source


def call_of(name: str) -> Recipe:
    """The operation with its first example's parameters, after the steps that make its tables."""
    ports = operations()[name].ports().items()
    inputs = {called: _usual(called, port) for called, port in ports if not port.optional}
    example = next(example for example in _examples() if example.op == name)
    params = _PARAMS.get(name, example.params)
    step = Step(id="out", op=name, inputs=inputs | _UNUSUAL.get(name, {}), params=params)
    earlier = (MADE[source] for _, source in step.links() if source in MADE)
    tables = [made for made in earlier if made.operation.output_kind() == "table"]
    return Recipe(steps=(*tables, step), outputs=("out",))
