"""What a project stored stays in use when an operation changes."""

from vereda.classify.mlc import MaximumLikelihood
from vereda_server.storage.references import needed_keys


def test_a_map_keeps_its_model_when_the_method_gets_a_new_version(stocked, site, monkeypatch):
    old = stocked.classify(method="mlc")
    lineage, project_id = stocked.get(f"results/{old['id']}/lineage"), stocked.get("")["id"]
    store = site.files(project_id).store().folder
    models = set(store.glob("*.npz"))

    monkeypatch.setattr(MaximumLikelihood, "version", 2)
    assert stocked.get(f"results/{old['id']}/lineage") == lineage
    with site.session() as session:
        assert {path.stem for path in models} <= needed_keys(session, project_id)

    step = {"id": "out", "op": "majority", "inputs": {"map": "map"}}
    recipe = {"steps": [step], "outputs": ["out"]}
    stocked.job("jobs", {"recipe": recipe, "inputs": {"map": {"result_id": old["id"]}}})
    assert set(store.glob("*.npz")) == models

    stocked.classify(method="mlc")
    assert len(set(store.glob("*.npz")) - models) == 1
