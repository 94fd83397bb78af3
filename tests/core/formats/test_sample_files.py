"""Samples in and out of GIS formats."""

import json
import zipfile

import numpy as np
import openpyxl
import pyogrio.raw
import pytest
import rasterio
import shapely

from tests.support.data import real_data
from tests.support.rasters import UTM, grid_of, samples_of, write_tiff
from vereda.engine import Legend, Samples
from vereda.engine.legend import LegendClass
from vereda.errors import NeedsChoice, UnreadableFile, UnsuitableInput
from vereda.formats.features.preview import preview
from vereda.formats.images import open_image
from vereda.formats.sample_exports import SampleRaster, write_samples
from vereda.formats.vectors import ReadOptions, read_features, read_samples

GRID = grid_of(20, 20)
NAMES = {3: "Água <&> 森", 12: "=1+1", 311: "'@SUM(A1)", 400: "NA", 500: "7"}
LEGEND = Legend.of(LegendClass(code=c, name=n, colour=f"#00{c:04x}") for c, n in NAMES.items())
HOLED = shapely.box(0, 0, 6, 6).difference(shapely.box(2, 2, 4, 4))
TWO_PARTS = shapely.box(8, 0, 10, 2).union(shapely.box(12, 0, 14, 2))
POINTS = [shapely.Point(column + 0.5, 10.5) for column in range(5)]


def samples(shapes):
    places = samples_of(GRID, *[(1, shape) for shape in shapes]).geometries
    return Samples.labelled(places, [*NAMES], UTM, LEGEND)


def write_layer(path, names, layer=None, crs="EPSG:4326", **options):
    points = shapely.to_wkb(shapely.points([[n, 1] for n in range(len(names))]))
    columns = [np.array(names, object)]
    pyogrio.raw.write(
        path, points, columns, ["class"], layer=layer, geometry_type="Point", crs=crs, **options
    )
    return path


def write_geojson(path, geometries, **members):
    features = [
        {"type": "Feature", "geometry": g, "properties": {"class": "a"}} for g in geometries
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} | members))
    return path


@pytest.mark.parametrize("shapes", [POINTS, [HOLED, TWO_PARTS, *POINTS[:3]]], ids=["points", "mix"])
@pytest.mark.parametrize("kind", ["gpkg", "zip", "geojson", "kml", "kmz", "gpx", "csv", "xlsx"])
def test_an_export_reads_back_with_its_legend(tmp_path, kind, shapes):
    written, path = samples(shapes), tmp_path / f"samples.{kind}"
    if kind == "gpx" and shapes is not POINTS:
        with pytest.raises(UnsuitableInput, match="only points"):
            write_samples(written, path)
        return
    write_samples(written, path)
    read = read_samples(path)
    order = np.argsort(read.codes)
    assert read.legend == LEGEND
    assert read.codes[order].tolist() == [*NAMES]
    assert shapely.hausdorff_distance(read.in_crs(UTM)[order], written.geometries).max() < 0.001


def test_a_class_raster_reads_back_pixel_for_pixel(tmp_path):
    written = samples([HOLED, TWO_PARTS, *POINTS[:3]])
    write_samples(written, tmp_path / "samples.tif", GRID)
    read = read_samples(tmp_path / "samples.tif")
    assert read.legend == LEGEND
    assert np.bincount(read.codes, shapely.area(read.geometries))[[3, 12, 311]].tolist() == [
        32 * 900, 8 * 900, 900,
    ]  # fmt: skip


def test_spreadsheets_get_no_formulas(tmp_path):
    for kind in ("csv", "xlsx"):
        write_samples(samples(POINTS), tmp_path / f"samples.{kind}")
    assert "\n'=1+1," in (tmp_path / "samples.csv").read_text()
    cell = openpyxl.load_workbook(tmp_path / "samples.xlsx").active["A3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_picture_of_flat_colours_gives_a_class_for_each(tmp_path):
    picture = np.full((3, 4, 4), 255, np.uint8)
    picture[:2, :2] = 0
    path = write_tiff(tmp_path / "labels.tif", picture)
    read = read_samples(path, mapping={"#FFFFFF": None, "#0000ff": "water"})
    assert [entry.name for entry in read.legend.classes] == ["water"]
    assert shapely.area(read.geometries).tolist() == [8 * 900]


def test_several_layers_are_asked_about_and_can_be_joined(tmp_path):
    path = write_layer(tmp_path / "all.gpkg", ["a"], "forest")
    write_layer(path, ["b", "c"], "water", crs="EPSG:3857")
    assert preview([path], ReadOptions(), Legend()).layers == ["forest", "water"]
    with pytest.raises(NeedsChoice, match="forest and water"):
        read_features([path])
    assert read_features([path], options=ReadOptions(layers=["Water"])).labels("class") == [
        "b",
        "c",
    ]
    both = read_features([path], options=ReadOptions(layers=["forest", "water"]))
    assert both.labels("layer") == ["forest", "water", "water"]
    assert both.geometries[2].x == pytest.approx(1 / 111_319.49)


@pytest.mark.parametrize("encoding", ["UTF-8", "CP1252"])
@pytest.mark.parametrize("stated", [True, False])
def test_a_shapefile_keeps_its_accents(tmp_path, encoding, stated):
    path = write_layer(tmp_path / "a.shp", ["Água", "Forêt"], encoding=encoding)
    if not stated:
        path.with_suffix(".cpg").unlink()
    assert read_features([path]).labels("class") == ["Água", "Forêt"]


def test_a_shapefile_with_a_wrong_encoding_can_be_overridden(tmp_path):
    path = write_layer(tmp_path / "a.shp", ["лес"], encoding="CP1251")
    path.with_suffix(".cpg").write_text("UTF-8")
    with pytest.raises(NeedsChoice, match="encoding"):
        read_features([path])
    assert read_features([path], options=ReadOptions(encoding="cp1251")).labels("class") == ["лес"]


def test_a_zipped_shapefile_without_prj_asks_for_its_system(tmp_path):
    write_layer(tmp_path / "a.shp", ["forest"])
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("readme.txt", "Collected in May\nby boat\n")
        for suffix in ("shp", "shx", "dbf"):
            archive.write(tmp_path / f"a.{suffix}", f"folder/A.{suffix.upper()}")
    assert preview([tmp_path / "a.zip"], ReadOptions(), Legend()).question.option == "crs"
    shown = preview([tmp_path / "a.zip"], ReadOptions(crs="4326"), Legend().including(["Forest"]))
    assert shown.geometries == [{"type": "Point", "coordinates": [0, 1]}]
    assert [(v.value, v.count, v.code) for v in shown.fields[0].values] == [("forest", 1, 1)]
    (tmp_path / "a.dbf").unlink()
    with pytest.raises(UnreadableFile, match=r"without a\.dbf"):
        read_features([tmp_path / "a.shp"])


def test_geometries_are_repaired_or_left_out_one_by_one(tmp_path):
    scribble = np.random.default_rng(0).random((2000, 2)).tolist()
    rings = [[[0, 0], [2, 2], [2, 0], [0, 2]], [[0, 0], [1, 1], [2, 2], [0, 0]], scribble, []]
    point = {"type": "Point", "coordinates": [1, 2, 300]}
    polygons = [{"type": "Polygon", "coordinates": [ring]} for ring in rings]
    mixed = {"type": "GeometryCollection", "geometries": [point, polygons[0]]}
    read = read_features([write_geojson(tmp_path / "a.geojson", [*polygons, None, point, mixed])])
    assert read.numbers.tolist() == [1, 6, 7]
    assert shapely.area(read.geometries).tolist() == [2, 0, 2]
    assert read.geometries[1].wkt == "POINT (1 2)"
    assert {note.split(" of a.")[0] for note in read.notes} >= {
        "Left out, with no readable geometry: features 4 and 5",
        "Left out, crossing itself over 1,000 times: feature 3",
        "Left out, with no area or length: feature 2",
        "Repaired, where the outline crossed itself: features 1 and 7",
    }


def test_geojson_in_metres_needs_its_system(tmp_path):
    point = [{"type": "Point", "coordinates": [500_000, 9_600_000]}]
    named = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32722"}}
    assert read_features([write_geojson(tmp_path / "a.json", point, crs=named)]).crs == UTM
    bare = write_geojson(tmp_path / "b.json", point)
    with pytest.raises(NeedsChoice, match="not longitude and latitude"):
        read_features([bare])
    assert read_features([bare], options=ReadOptions(crs="EPSG:32722")).crs == UTM


def test_kml_gives_folders_and_description_tables_as_fields(tmp_path):
    mark = (
        "<Folder><name>{0}</name><Placemark><description><![CDATA[<td>Use</td> <td>{0} &amp; co"
        "</td>]]></description><Point><coordinates>\n1, 2,30</coordinates></Point>"
        "</Placemark></Folder>"
    )
    path = tmp_path / "earth.kml"
    path.write_text(
        f"<kml><Document>{mark.format('forest')}{mark.format('water')}</Document></kml>"
    )
    read = read_features([path])
    assert read.labels("folder") == ["forest", "water"]
    assert read.labels("use") == ["forest & co", "water & co"]
    assert read.geometries[0].wkt == "POINT (1 2)"


def test_values_map_to_the_legend(tmp_path):
    path = write_layer(tmp_path / "a.gpkg", ["3.0", "mata", "Mata ", "cloud", "soy", "311"])
    legend = LEGEND.only([3, 12])
    read = read_samples(path, legend=legend, mapping={"MATA": 12, "cloud": None, "soy": "Crops"})
    assert read.codes.tolist() == [3, 12, 12, 312, 311]
    assert read.legend[312].name == "Crops"
    with pytest.raises(UnsuitableInput, match="has typo in"):
        read_samples(path, mapping={"typo": 1})


@pytest.mark.parametrize(
    ("folder", "name"),
    [("north-carolina-etm", "strata.tif"), ("spain-radar", "Spain_7370579_LabelHand.tif")],
)
def test_a_real_class_raster_gives_exactly_its_pixels(folder, name):
    path = real_data(folder) / name
    with rasterio.open(path) as dataset:
        expected = dataset.read(1, masked=True).filled(-1).clip(-1)
    through_degrees = read_features([path]).on_earth().samples("class")
    block = SampleRaster(through_degrees, open_image([path]).grid).read()
    assert np.array_equal(np.where(block.valid, block.values[0].astype(int), -1), expected)
