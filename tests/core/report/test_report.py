import csv
import io
import re
import subprocess
import zipfile
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pyogrio.raw
import pytest
import shapely
from PIL import Image

from tests.support.rasters import image_of, map_of, samples_of
from tests.support.reference import labelled_sample, with_errors
from tests.support.servers import VEREDA
from vereda.assess.estimate import Estimate, estimate
from vereda.assess.zone_estimates import ZoneEstimates
from vereda.cli.report import report as report_command
from vereda.cli.sample_files import SampleReader
from vereda.engine import ArrayRaster, Context, Legend
from vereda.engine.reference import UNLABELLED
from vereda.engine.registry import find_operation, operations
from vereda.formats.geotiff import write_geotiff
from vereda.formats.reference_files import design_path, save_design, write_points
from vereda.report.blocks import count, matrix
from vereda.report.files import write_report
from vereda.report.methods import citations
from vereda.report.pictures import coloured, web_overlay
from vereda.report.running import report_recipe, run_report
from vereda.workflows.classification import classification_recipe

NAMES = ["=1+1", "<img src=x onerror=alert(1)>", "{{ 7*7 }} {% </script>", "_$\\frac{$ Várzea"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    codes = np.random.default_rng(0).integers(1, 5, (6, 8)).repeat(10, 0).repeat(10, 1)
    plain = Legend().including([1, 2, 3, 4]).classes
    legend = Legend.of(c.model_copy(update={"name": NAMES[c.code - 1]}) for c in plain)
    truth = map_of(codes, legend)
    mapped = with_errors(truth)
    zones = samples_of(truth.grid, ("@SUM(A1)\x07", shapely.box(0, 0, 40, 60)))
    inputs = {"map": mapped, "points": labelled_sample(mapped, truth, size=240), "zones": zones}
    recipe, name = report_recipe(None, design="points", polygons="zones")
    return run_report(recipe, name, inputs, {"map": NAMES[1]}, tmp_path_factory.mktemp("report"))


def written(report, path):
    write_report(report, path)
    return path


def test_the_page_is_self_contained_and_keeps_text_as_text(report, tmp_path):
    page = Page(written(report, tmp_path / "report.html").read_text("utf-8"))
    addresses = [a[name] for _, a in page.tags for name in ("src", "href") if name in a]
    assert addresses
    assert all(address.startswith("data:") for address in addresses)
    assert [tag for tag, _ in page.tags if tag in ("img", "script")] == ["img", "script", "script"]
    assert set(NAMES) <= set(page.texts)
    assert {"Map class (rows)", "Reference class (columns)", "Basis: Design-based"} <= {*page.texts}
    low, high = report.all(Estimate)[0].areas[0].interval_ha
    assert f"{low:.1f} to {high:.1f}" in page.texts
    low, high = report.all(ZoneEstimates)[0].zones[0].areas[0].interval_ha
    assert f"{low:.1f} to {high:.1f}" in page.texts


def test_spreadsheets_hold_numbers_and_no_formula(report, tmp_path):
    book = openpyxl.load_workbook(written(report, tmp_path / "tables.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert [cell.value for cell in book["Legend"]["B"][1:]] == NAMES
    estimated = report.all(Estimate)[0].areas[0].area_ha
    assert pytest.approx(estimated) in [cell.value for cell in book["Estimate"]["D"]]

    with zipfile.ZipFile(written(report, tmp_path / "tables.zip")) as archive:
        texts = [archive.read(name).decode("utf-8-sig") for name in archive.namelist()]
    fields = [field for text in texts for row in csv.reader(io.StringIO(text)) for field in row]
    assert "'=1+1" in fields
    assert not [field for field in fields if field.startswith(("=", "@"))]


def test_polygons_cover_each_class(report, tmp_path):
    meta, _, outlines, fields = pyogrio.raw.read(written(report, tmp_path / "map.gpkg"))
    names = fields[list(meta["fields"]).index("class")]
    areas = [shapely.area(shapely.from_wkb(outlines[names == name])).sum() for name in NAMES]
    assert areas == pytest.approx(np.bincount(report.class_map.values.ravel())[1:] * 900)


def test_the_figure_shows_the_map_north_up(report, tmp_path):
    quarters = map_of([[1, 2], [3, 4]], report.legend)
    picture = Image.open(written(replace(report, class_map=quarters), tmp_path / "map.png"))
    pixels = np.asarray(picture.convert("RGB"))[::4, ::4]
    places = [np.argwhere((pixels == c.rgb).all(axis=2)) for c in report.legend.classes]
    middles = np.array([np.median(found, axis=0) for found in places])
    assert (middles > middles.mean(axis=0)).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    # Each colour also appears in the legend, to the right of the map.
    assert all(found[:, 1].max() > 1.5 * middles[1, 1] - 0.5 * middles[0, 1] for found in places)


def test_the_overlay_puts_pixels_where_they_are(report):
    class_map = report.class_map
    png, ((south, west), (north, east)) = web_overlay(class_map, Context())
    picture = np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))
    rows, columns = np.indices(class_map.values.shape[1:]).reshape(2, -1)
    lon, lat = class_map.grid.to_ground(
        columns + 0.5, rows + 0.5, class_map.grid.crs.from_epsg(4326)
    )
    down = (north - lat) / (north - south) * picture.shape[0]  # linear enough over 2 km
    across = (lon - west) / (east - west) * picture.shape[1]
    expected = [report.legend[code].rgb for code in class_map.values.ravel()]
    np.testing.assert_array_equal(picture[down.astype(int), across.astype(int), :3], expected)


def test_a_matrix_too_wide_for_a_page_is_listed():
    names = [str(n) for n in range(40)]
    block = matrix("", "counted", ("Map", "Reference"), (names, names), np.eye(40).tolist(), count)
    assert block.rows == [[name, name, "1"] for name in names]


def test_citations_come_from_the_declarations():
    assert citations(find_operation("forest")) == ["Breiman 2001"]
    assert citations(find_operation("glcm")) == ["Haralick, Shanmugam and Dinstein 1973"]
    assert citations(find_operation("estimate")) == ["Olofsson et al. 2014", "Stehman 2014"]
    assert citations(find_operation("separability")) == ["Swain and Davis 1978"]
    for operation in operations().values():
        years = re.findall(r"\b((?:19|20)\d\d)\)", operation.describe().description)
        assert set(years) <= {work[-4:] for work in citations(operation)}, operation.name


def test_the_command_reports_on_a_recipe(landscape_files, tmp_path):
    recipe, output = tmp_path / "recipe.json", tmp_path / "out" / "tables.xlsx"
    recipe.write_text(classification_recipe("mlc").model_dump_json())
    inputs = [
        f"--input=scene={landscape_files.image}",
        f"--input=samples={landscape_files.training}",
    ]
    command = [*VEREDA, "report", recipe, *inputs, "--reference", landscape_files.test]
    subprocess.run([*command, "-o", output], check=True)
    book = openpyxl.load_workbook(output)
    assert book.sheetnames == ["Areas", "Accuracy", "Error patterns", "Legend", "About"]
    methods = book["About"]["B3"].value
    assert (
        "Maximum likelihood (see Richards and Jia 2006) was run on “image.tif” and “training.gpkg”"
        in methods
    )
    assert "(see Congalton 1991)" in methods


def test_more_classes_than_a_palette_holds_keep_their_colours():
    codes, legend = np.arange(300, dtype=np.uint16).reshape(15, 20), Legend().including(range(300))
    class_map = ArrayRaster(codes, image_of(codes).info.class_map(legend))
    picture = np.asarray(coloured(class_map, class_map.grid, Context()))
    np.testing.assert_array_equal(picture[..., :3].reshape(-1, 3), [c.rgb for c in legend.classes])


def test_a_report_weights_the_points_that_have_a_design_beside_them(tmp_path):
    truth = map_of(np.tile(np.repeat([1, 2], [54, 6]), (60, 1)))
    mapped = with_errors(truth)
    sample, points = labelled_sample(mapped, truth, size=100), tmp_path / "points.gpkg"
    write_geotiff(mapped, tmp_path / "map.tif")
    write_points(sample, points, revealed=True)
    save_design(sample.with_labels([UNLABELLED] * 100), design_path(points))
    output = tmp_path / "tables.xlsx"
    report_command(
        subject=tmp_path / "map.tif", outputs=[output], reference=points, **vars(SampleReader())
    )
    rows = {row[0]: row[1] for row in openpyxl.load_workbook(output)["Estimate"].values}
    assert rows["Overall accuracy"] == pytest.approx(estimate(mapped, sample).overall_accuracy)
