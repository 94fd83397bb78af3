from playwright.sync_api import expect

from vereda.formats.vectors import read_samples


def test_a_field_table_is_placed_mapped_imported_and_exported(
    project, open_workspace, landscape_files, tmp_path
):
    project.add_scene(landscape_files.image)
    known = read_samples(landscape_files.training)
    rows = [
        f"{shape.centroid.x:.1f};{shape.centroid.y:.1f};{('mata', 'Água', 'nuvem')[number % 3]}"
        for number, shape in enumerate(known.geometries[:30])
    ]
    table = "\n".join(["Field trip", "E;N;Uso", *rows]).replace(".", ",")
    (tmp_path / "field.csv").write_text(table, "cp1252")
    (tmp_path / "legend.csv").write_text("code,name,colour\n311,Forest,#008000\n")

    workspace = open_workspace("samples")
    page = workspace.page
    workspace.upload("Load legend", tmp_path / "legend.csv")
    expect(page.get_by_text("Imported a legend")).to_be_visible()
    workspace.upload("Import samples", tmp_path / "field.csv")
    expect(page.get_by_text("names no coordinate system")).to_be_visible()
    page.get_by_label("Coordinate system").fill(known.crs.to_string())
    page.keyboard.press("Enter")
    expect(
        page.get_by_label("The file's features").locator("path.leaflet-interactive")
    ).to_have_count(30)
    page.get_by_label("Class for mata").select_option(label="Forest")
    page.get_by_label("Class for nuvem").select_option(label="Leave out")
    workspace.button("Import").click()
    expect(page.get_by_text("Imported 20 samples.")).to_be_visible()
    expect(page.get_by_text("Left out, as 'nuvem'")).to_be_visible()

    workspace.button("Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="GeoPackage").click()
    download.value.save_as(tmp_path / "out.gpkg")
    exported = read_samples(tmp_path / "out.gpkg")
    assert {c.name: c.code for c in exported.legend.classes} == {"Forest": 311, "Água": 312}
