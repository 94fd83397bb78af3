import json
import subprocess

import pytest
import rasterio

from tests.support.servers import VEREDA
from vereda.cli.sample_files import SampleReader
from vereda.errors import UnsuitableInput


def vereda(*arguments, status=0):
    done = subprocess.run([*VEREDA, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(scope="module")
def class_map(landscape_files, tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "map.tif"
    options = ["--method", "mlc", "--bands", "2,red,4,5", "-o", path]
    vereda("classify", landscape_files.image, "--samples", landscape_files.training, *options)
    return path


def test_classify_then_assess(class_map, landscape_files):
    assert {path.name for path in class_map.parent.iterdir()} == {
        "map.tif",
        "map.qml",
        "map.tif.aux.xml",
    }
    found = json.loads(
        vereda("assess", class_map, "--reference", landscape_files.test, "--json").stdout
    )
    assert found["classes"] == ["Cropland", "Forest", "Pasture", "Regrowth", "Settlement", "Water"]
    assert [sum(column) for column in zip(*found["matrix"], strict=True)] == [12 * 36] * 6
    assert 0.75 < found["kappa"] < found["overall_accuracy"] < 1


def test_training_samples_are_not_passed_off_as_a_test(class_map, landscape_files):
    shown = vereda("assess", class_map, "--reference", landscape_files.training).stdout
    assert "NOT the map's accuracy" in shown


def test_a_recipe_gives_the_same_map(class_map, landscape_files, tmp_path):
    steps = [
        {
            "id": "four",
            "op": "select_bands",
            "inputs": {"image": "scene"},
            "params": {"bands": [2, 3, 4, 5]},
        },
        {"id": "model", "op": "mlc", "inputs": {"image": "four", "samples": "plots"}},
        {"id": "map", "op": "classify", "inputs": {"image": "scene", "model": "model"}},
        {"id": "cover", "op": "areas", "inputs": {"map": "map"}},
    ]
    recipe = tmp_path / "recipe.json"
    recipe.write_text(
        json.dumps({"version": 1, "steps": steps, "outputs": ["map", "cover"]}), "utf-8-sig"
    )
    inputs = [
        "--input",
        f"scene={landscape_files.image}",
        "--input",
        f"plots={landscape_files.training}",
    ]
    vereda("run", recipe, *inputs, "-o", tmp_path / "out")
    with rasterio.open(tmp_path / "out" / "map.tif") as found, rasterio.open(class_map) as expected:
        codes = found.read(1)
        assert (codes == expected.read(1)).all()
    cover = json.loads((tmp_path / "out" / "cover.json").read_text())
    assert cover["classes"][0]["pixels"] == (codes == 1).sum()


def test_two_outputs_cannot_share_a_file(landscape_files, tmp_path):
    inputs = [landscape_files.image, "--samples", landscape_files.training]
    outputs = ["-o", tmp_path / "map.tif", "--save-recipe", tmp_path / "map.tif"]
    assert "Two outputs" in vereda("classify", *inputs, *outputs, status=2).stderr


def test_operations_are_listed_with_their_parameters():
    listed = {found["name"]: found for found in json.loads(vereda("operations", "--json").stdout)}
    assert listed["forest"]["parameters"]["properties"]["trees"]["default"] == 100


@pytest.mark.parametrize(
    ("option", "named"),
    [
        (["--field", "cover"], "no field 'cover'"),
        (["--bands", "9"], "no band 9"),
        ([], "one of the inputs"),
    ],
)
def test_a_refusal_is_one_message(landscape_files, tmp_path, option, named):
    output = tmp_path / "map.tif" if option else landscape_files.image
    arguments = [
        landscape_files.image,
        "--samples",
        landscape_files.training,
        "-o",
        output,
        *option,
    ]
    done = vereda("classify", *arguments, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert named in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_recipes_samples_name_the_option_that_places_them(landscape_files, tmp_path):
    (tmp_path / "plots.csv").write_text("x,y,class\n365000,9635000,Forest\n")
    wanted = {"plots": ("samples", [tmp_path / "plots.csv"])}
    assert SampleReader().inputs(wanted)["plots"].crs is None
    with pytest.raises(UnsuitableInput, match="--samples-crs"):
        SampleReader().inputs(wanted | {"scene": ("image", [landscape_files.image])})
