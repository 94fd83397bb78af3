import numpy as np
import pytest
import rasterio

from vereda.errors import VeredaError


@pytest.fixture
def client(user):
    return user.python_client()


@pytest.fixture
def trained(client, landscape_files):
    project = client.create_project("Models")
    scene = project.add_scene(landscape_files.image)
    project.add_samples(landscape_files.training)
    return project, scene, project.classify(scene, "tree")


def pixels(result, folder):
    with rasterio.open(result.download(folder / "map.tif")) as file:
        return file.read(1)


def test_a_saved_model_makes_the_same_map_in_another_project(
    client, trained, landscape_files, tmp_path
):
    _, _, made = trained
    file = made.derive("save_model", name="Dry season").download(tmp_path / "Dry season.npz")
    other = client.create_project("Elsewhere")
    model, scene = other.import_model(file), other.add_scene(landscape_files.image)
    assert [(found.name, found.kind) for found in other.results()] == [("Dry season", "model")]
    assert model.model_details().rules == made.model_details().rules != []
    applied = other.apply(model, scene)
    np.testing.assert_array_equal(pixels(applied, tmp_path), pixels(made, tmp_path))
    assert applied.assess(landscape_files.test).basis == "held_out"

    with pytest.raises(VeredaError, match="'nir' is missing"):
        other.apply(model, scene, bands=[1, 2, 3])
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(VeredaError, match="not a model that Vereda wrote"):
        other.import_model(file)


def test_training_on_two_scenes_gives_both_the_same_features(trained):
    project, scene, _ = trained
    features = [{"op": "index", "params": {"name": "ndvi"}}]
    one, two = (project.train([scene] * n, "knn", features=features) for n in (1, 2))
    counts = [[found.pixels for found in model.model_details().classes] for model in (one, two)]
    assert counts[1] == [2 * count for count in counts[0]]
    with pytest.raises(VeredaError, match="Add test samples"):  # its training says nothing of this
        project.apply(two, scene, features=features).assess()


def test_cleaned_maps_are_assessed_and_keep_their_model(trained, landscape_files, tmp_path):
    _, _, made = trained
    plain = made.assess(landscape_files.test)
    for op in ("majority", "smooth_probabilities", "minimum_mapping_unit"):
        cleaned = made.derive(op)
        assert cleaned.assess().overall_accuracy >= plain.overall_accuracy
        assert cleaned.areas().total_ha == made.areas().total_ha
    assert 0.5 < np.nanmean(pixels(cleaned.derive("confidence"), tmp_path)) <= 1

    first, second = (entry["name"] for entry in made.legend[:2])
    merged = made.derive("recode", classes={first: "Both", second: "Both"}).assess()
    matrix = np.array(plain.matrix)
    assert merged.matrix[0][0] == matrix[:2, :2].sum()
    assert np.array(merged.matrix)[1:, 1:].tolist() == matrix[2:, 2:].tolist()
