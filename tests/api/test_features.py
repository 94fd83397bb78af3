import pytest

TEXTURE = {"op": "glcm", "params": {"band": "nir", "window": 5, "measures": ["contrast"]}}


def one_step(op, **params):
    step = {"id": "made", "op": op, "inputs": {"image": "scene"}, "params": params}
    return {"steps": [step], "outputs": ["made"]}


def test_features_and_layers_reach_the_classifier_from_python(user, stocked):
    (project,) = user.python_client().projects()
    (scene,) = project.scenes()
    layer = project.run(one_step("index", name="ndwi"), {"scene": scene})["made"]
    chosen = {"bands": ["blue"], "features": [TEXTURE], "layers": [layer]}
    accuracies = [
        project.classify(scene, "mlc", **options).assess().overall_accuracy
        for options in ({"bands": ["blue"]}, chosen)
    ]
    assert accuracies[1] > accuracies[0] + 0.1
    live = project.preview(scene, "mlc", **chosen)
    steps = stocked.get(f"results/{live.id}")["recipe"]["steps"]
    assert {"glcm", "index", "stack"} <= {step["op"] for step in steps}


@pytest.mark.parametrize(
    ("op", "listed"), [("rank_features", "alone"), ("feature_importance", "features")]
)
def test_a_ranking_covers_bands_features_and_layers(stocked, op, listed):
    scene = {"scene_id": stocked.scene["id"]}
    job = stocked.job("jobs", {"recipe": one_step("index"), "inputs": {"scene": scene}})
    layers = [{"result_id": job["results"][0]["id"]}]
    body = scene | {"op": op, "bands": [1], "features": [TEXTURE], "layers": layers}
    (result,) = stocked.job("feature-rankings", body)["results"]
    names = {feature["band"]: feature["name"] for feature in result["table"][listed]}
    assert names == {1: "Blue", 2: "NIR contrast 5x5", 3: "NDVI"}


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        ({"op": "forest"}, "cannot be a feature"),
        ({"op": "glmc"}, "Did you mean 'glcm'"),
        ({"op": "band_math", "params": {"expression": "nir +"}}, "cannot be read"),
    ],
)
def test_a_wrong_feature_is_refused_at_once(stocked, feature, message):
    body = {"scene_id": stocked.scene["id"], "features": [feature]}
    assert message in stocked.post("previews", body, expect=422)["detail"]
