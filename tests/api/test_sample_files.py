import pytest

from vereda.formats.vectors import read_samples
from vereda_worker.handlers import samples as handlers

TABLE = "Field trip\nE;N;Uso\n500100;9600000,5;Água\n500200;9600000;mata\n500300;9600000;nuvem\n"


def written(path, text):
    path.write_text(text, "cp1252")
    return path


def legend_of(project):
    return {entry["name"]: entry["code"] for entry in project.items("classes")}


def test_two_jobs_that_read_one_upload_at_once_import_it_once(
    project, landscape_files, monkeypatch
):
    imports = f"sample-sets/{project.items('sample-sets')[0]['id']}/imports"
    body, quicker = {"upload_ids": project.upload(landscape_files.training)}, []

    def overtaken(*args, **options):
        monkeypatch.undo()
        quicker.append(project.job(imports, body))
        return handlers.read_features(*args, **options)

    monkeypatch.setattr(handlers, "read_features", overtaken)
    assert "already imported" in project.job(imports, body, state="failed")["error"]
    assert project.get("samples")["total"] == quicker[0]["outcome"]["imported"]


def test_a_table_is_previewed_mapped_and_imported(project, tmp_path):
    project.post("classes", {"name": "Forest", "code": 311})
    table = written(tmp_path / "field.csv", TABLE)
    body = {"upload_ids": project.upload(table)}
    assert project.job("sample-files", body)["outcome"]["question"]["option"] == "crs"
    shown = project.job("sample-files", body | {"crs": "EPSG:32722"})["outcome"]
    assert (shown["options"]["x"], shown["options"]["encoding"]) == ("E", "cp1252")
    assert [value["value"] for value in shown["fields"][0]["values"]] == ["mata", "nuvem", "Água"]
    assert shown["geometries"][0]["coordinates"] == pytest.approx([-51, -3.62], abs=0.01)

    mapping = {"mata": 311, "nuvem": None}
    outcome = project.add_samples(table, field="uso", crs="32722", mapping=mapping)
    assert outcome["imported"] == 2
    assert "Left out, as 'nuvem': row 5 of field.csv." in outcome["notes"]
    assert legend_of(project) == {"Forest": 311, "Água": 312}


@pytest.mark.parametrize("kind", ["zip", "kmz", "xlsx", "tif"])
def test_the_client_exports_samples(user, stocked, tmp_path, kind):
    project = user.python_client().project(stocked.id)
    path = project.sample_sets()[0].download(tmp_path / f"a.{kind}", like=project.scenes()[0])
    assert {c.name: c.code for c in read_samples(path).legend.classes} == legend_of(stocked)


def test_a_legend_is_merged_by_name_and_exported(user, project, tmp_path):
    for name in ("water", "forest", "7"):
        project.post("classes", {"name": name} | ({"code": 7} if name == "7" else {}))
    text = "code,name,colour,parent\n1,Forest,#008000,\n2,Water,#0000ff,\n7,Río,#0000aa,2\n"
    remote = user.python_client().project(project.id)
    remote.import_legend(written(tmp_path / "legend.csv", text))
    assert legend_of(project) == {"Forest": 1, "Water": 2, "Río": 7}
    assert remote.download_legend(tmp_path / "out.csv").read_text("utf-8-sig") == text

    [clash] = project.upload(written(tmp_path / "clash.csv", "code,name\n1,Urban\n"))
    assert "'Forest'" in project.job("legend/imports", {"upload_id": clash}, "failed")["error"]
