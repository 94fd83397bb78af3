import numpy as np
import pytest
import rasterio

from tests.core.test_command_line import vereda
from vereda.simulate import simulate


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = [tmp_path_factory.mktemp("place") for _ in range(2)]
    for seed, folder in enumerate(made):
        simulate(side_px=128, seed=seed).save(folder)
    return made


def stock(caller, folder):
    caller.add_scene(folder / "image.tif")
    caller.add_samples(folder / "training.gpkg")
    test = caller.post("sample-sets", {"name": "Test", "purpose": "test"})
    caller.add_samples(folder / "test.gpkg", set_id=test["id"])
    return caller.python_client().project(caller.id)


def pixels(path):
    with rasterio.open(path) as file:
        return file.read()


def test_a_study_runs_on_its_guesses_and_ends_in_its_table(project, folders):
    client = stock(project, folders[0])
    results = client.template("amazon-experiments").run(classifiers=["tree"])
    table = results["comparison"]
    assert any("for want of a radar scene" in note for note in table.notes)
    assert project.get(f"results/{table.id}")["parent_id"] is None
    plain, tree, textured = table.comparison.entries
    for entry, class_map in (
        (plain, results["optical.map"]),
        (textured, results["optical_textured.map"]),
        (tree, table.make_map(1)),
    ):
        assert class_map.assess().matrix == entry.accuracy.matrix
        assert class_map.areas()
    refusal = project.post("templates/urban-rural/runs", {"inputs": {}}, 422)
    assert "needs its input 'scene'" in refusal["detail"]
    project.delete("templates/urban-rural", 404)


def test_a_saved_template_travels_and_runs_elsewhere(user, project, folders, tmp_path):
    first, second = stock(project, folders[0]), stock(user.new_project(), folders[1])

    def smoothed(client, window):
        return client.classify(client.scenes()[0], "mlc").derive("majority", window=window)

    saved = first.save_template(smoothed(first, 3), "Smooth / suavizado")
    assert list(saved.slots) == ["scene", "samples"]
    file = saved.export(tmp_path / "smooth.json")
    again = second.import_template(file).run(majority={"window": 5})["majority"]
    expected = pixels(smoothed(second, 5).download(tmp_path / "expected.tif"))
    np.testing.assert_array_equal(pixels(again.download(tmp_path / "again.tif")), expected)

    user.new_project().get(f"templates/{saved.name}/download", 404)
    broken = {"steps": [{"id": "a", "op": "nothing"}], "outputs": ["a"]}
    project.post("templates", {"title": "Broken", "recipe": broken}, 422)
    saved.delete()
    assert all(template.recipe is None for template in first.templates())


@pytest.mark.parametrize("app", ["sqlite"], indirect=True)
def test_the_command_line_agrees_with_the_server(project, folders, tmp_path):
    client, folder = stock(project, folders[0]), folders[0]
    results = client.template("urban-rural").run(texture_measures=["contrast", "mean"])
    scene, training = f"scene={folder / 'image.tif'}", f"training={folder / 'training.gpkg'}"
    inputs = ["--input", scene, "--input", training]
    shown = vereda(
        *("template", "urban-rural", *inputs, "--input", f"test={folder / 'test.gpkg'}"),
        *("--param", "texture_measures=contrast,mean", "-o", tmp_path),
    ).stdout
    for entry in results["comparison"].comparison.entries:
        assert f"{entry.method}{entry.accuracy.overall_accuracy:.3f}".replace(" ", "") in (
            shown.replace(" ", "")
        )
    assert "for want of a pan band" in (tmp_path / "comparison.csv").read_text("utf-8-sig")

    file = client.save_template(results["textured.map"]).export(tmp_path / "textured.json")
    vereda("run", file, *inputs, "-o", tmp_path / "again")
    again, made = (pixels(place / "textured.map.tif") for place in (tmp_path / "again", tmp_path))
    np.testing.assert_array_equal(again, made)


def test_a_lineage_reaches_the_roots_and_says_what_has_changed(project, folders):
    client = stock(project, folders[0])
    (scene,) = client.scenes()
    classified = client.classify(scene, "mlc", priors="proportional")
    result = classified.derive("majority", window=5)
    steps = client.lineage(result)["steps"]
    assert [(step["op"], step["chosen"], step["result_id"]) for step in steps] == [
        ("mlc", ["priors"], None),
        ("classify", [], classified.id),
        ("majority", ["window"], result.id),
    ]
    project.delete(f"scenes/{scene.id}")
    project.add_samples(folders[1] / "training.gpkg")
    roots = client.lineage(result)["roots"]
    assert {root["id"] for root in roots} == {n for one in steps[0]["inputs"].values() for n in one}
    assert [(root["title"], root["deleted"], root["changed"]) for root in roots] == [
        (scene.name, True, False),
        ("Training", False, True),
    ]
