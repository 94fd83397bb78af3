import pytest

from vereda.simulate import simulate


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, small = tmp_path_factory.mktemp("small"), simulate(side_px=128)
    small.save(folder)
    return folder


@pytest.fixture
def small(user, files):
    """Through the Python client, so that it is tested too."""
    project = user.python_client().create_project("Small")
    project.add_samples(files / "training.gpkg")
    return project, project.add_scene(files / "image.tif")


def test_auto_leaves_an_ordinary_recipe_and_a_nested_score(small):
    project, scene = small
    made = project.classify(scene, method="auto")
    assert made.name == "Auto"
    assert made.notes[0].startswith("Auto chose")
    ops = [step["op"] for step in made.recipe["steps"]]
    assert ops == ["multiscale", "blend", "smooth_within_edges"]
    (choice,) = (one.table for one in project.results("table") if one.step == "auto")
    accuracy = made.assess()
    assert accuracy.matrix == choice["accuracy"]["matrix"]
    assert "made again inside each fold" in accuracy.explanation

    assert project.preview(scene, method="auto").recipe == made.recipe
    edited = made.revise(map={"sigma": 1})
    assert edited.recipe["steps"][:2] == made.recipe["steps"][:2]
    assert edited.areas().classes != made.areas().classes


def test_a_comparison_makes_the_map_of_its_vote(small, files):
    project, scene = small
    test = project.add_samples(files / "test.gpkg", purpose="test")
    ndvi = {"bands": [1], "features": [{"op": "index"}], "layers": [scene]}
    methods = ["mlc", {"op": "forest", "params": {"trees": 5}}, "tree"]
    made = project.compare(
        scene, methods, {"Blue": {"bands": [1]}, "More": ndvi}, test=test, vote=True
    )
    vote = made.comparison.entries[3]
    whole = made.make_map(3)
    assert whole.name == vote.name == "Vote on Blue"
    assert whole.assess(test).matrix == vote.accuracy.matrix


def test_mistakes_are_refused_by_name(stocked):
    scene = {"scene_id": stocked.scene["id"]}
    wrong = scene | {"method": "auto", "params": {"trees": 5}}
    assert "auto takes search" in stocked.post("classifications", wrong, expect=422)["detail"]
    grid = {"feature_sets": [scene | {"name": "Bands"}], "methods": [{"op": "mlc"}]}
    assert "folds" in stocked.post("comparisons", grid | {"folds": 1}, expect=422)["detail"]
    table = stocked.job("comparisons", grid)["results"][0]["id"]
    assert "0 to 0" in stocked.post(f"results/{table}/entries/1/map", expect=422)["detail"]
    change = {"params": {"model": {}}}
    assert "no step model" in stocked.post(f"results/{table}/revisions", change, 422)["detail"]
