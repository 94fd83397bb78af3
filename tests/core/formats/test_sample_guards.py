"""A sample file cannot make Vereda read another file or address, or exhaust the machine."""

import json
import socket
import sqlite3
import zipfile
from contextlib import closing, suppress

import pytest
from shapely import Point, box

from tests.support.rasters import grid_of, samples_of
from vereda.errors import LimitExceeded, UnreadableFile, VeredaError
from vereda.formats import tables
from vereda.formats.features import kml, layer
from vereda.formats.sample_exports import write_samples
from vereda.formats.vectors import read_features

SUFFIXES = ["gpkg", "shp", "fgb", "geojson", "kml", "kmz", "gpx", "csv", "xlsx", "tif", "zip"]
PLACEMARK = "<Placemark>{}<Point><coordinates>1,2</coordinates></Point></Placemark>"


@pytest.fixture
def address(monkeypatch):
    """An address on loopback, which fails the test if anything connects to it."""
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def exported(path):
    write_samples(
        samples_of(grid_of(9, 9), ("a", box(0, 0, 2, 2)), ("b", Point(5, 5))), path, grid_of(9, 9)
    )
    return path


def altered(path, script):
    with closing(sqlite3.connect(exported(path))) as database:
        database.executescript(script)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_linked_crs_is_not_fetched_under_any_name(tmp_path, address, suffix):
    link = {"type": "link", "properties": {"href": address, "url": address}}
    point = {"type": "Point", "coordinates": [1, 2], "crs": link}
    feature = {"type": "Feature", "geometry": point, "properties": {}}
    for name in (suffix, "shx", "dbf"):
        (tmp_path / f"a.{name}").write_text(
            json.dumps({"type": "FeatureCollection", "crs": link, "features": [feature]})
        )
    with suppress(VeredaError):
        assert read_features([tmp_path / f"a.{suffix}"]).crs is None


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_virtual_layer_is_refused_under_any_name(tmp_path, suffix):
    other = exported(tmp_path / "other.gpkg")
    for name in (suffix, "shx", "dbf"):
        (tmp_path / f"a.{name}").write_text(
            f'<OGRVRTDataSource><OGRVRTLayer name="samples"><SrcDataSource>{other}</SrcDataSource>'
            "</OGRVRTLayer><wpt/></OGRVRTDataSource>"
        )
    with pytest.raises(VeredaError):
        read_features([tmp_path / f"a.{suffix}"])


def test_kml_links_and_schemas_are_not_followed(tmp_path, address):
    other = tmp_path / "other.kml"
    other.write_text(f"<kml>{PLACEMARK.format('')}</kml>")
    links = "".join(
        f"<NetworkLink><Link><href>{to}</href></Link></NetworkLink>" for to in (other, address)
    )
    data = f'<ExtendedData><SchemaData schemaUrl="{address}#s"/></ExtendedData>'
    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as archive:
        archive.writestr(
            "doc.kml", f"<kml><Document>{links}{PLACEMARK.format(data)}</Document></kml>"
        )
    read = read_features([tmp_path / "a.kmz"])
    assert len(read) == 1
    assert "links to other documents" in read.notes[0]


@pytest.mark.parametrize("suffix", ["kml", "gpx"])
def test_xml_entities_neither_read_files_nor_swell(tmp_path, suffix):
    (tmp_path / "secret").write_text("secret")
    swelling = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(10))
    for entities in (f'<!ENTITY e0 SYSTEM "{tmp_path}/secret">', swelling + '<!ENTITY e10 "x">'):
        path = tmp_path / f"a.{suffix}"
        path.write_text(
            f"<!DOCTYPE a [{entities}]><kml>{PLACEMARK.format('<name>&e0;</name>')}</kml>"
        )
        with pytest.raises(UnreadableFile):
            read_features([path])


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


def test_a_geopackage_view_is_not_run(tmp_path):
    path = altered(
        tmp_path / "a.gpkg",
        f"""CREATE VIEW endless AS {ENDLESS} SELECT i AS fid, NULL AS geom FROM n;
        INSERT INTO gpkg_contents (table_name, data_type) VALUES ('endless', 'features');
        INSERT INTO gpkg_geometry_columns VALUES ('endless', 'geom', 'POINT', 4326, 0, 0);""",
    )
    assert read_features([path]).layers == ("samples",)


@pytest.mark.parametrize(
    "script",
    [
        f"DROP TABLE gpkg_contents; CREATE VIEW gpkg_contents AS {ENDLESS} SELECT i FROM n",
        "ALTER TABLE samples ADD COLUMN huge AS (zeroblob(1000))",
        "CREATE VIRTUAL TABLE words USING fts5(word)",
    ],
)
def test_a_geopackage_that_computes_is_refused(tmp_path, script):
    with pytest.raises(UnreadableFile, match="computes"):
        read_features([altered(tmp_path / "a.gpkg", script)])


@pytest.mark.parametrize(("suffix", "member"), [("kmz", "doc.kml"), ("xlsx", "xl/styles.xml")])
def test_what_a_small_archive_unpacks_to_is_limited(tmp_path, monkeypatch, suffix, member):
    for module in (tables, kml):
        monkeypatch.setattr(module, "MAX_TEXT_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / f"a.{suffix}", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, b" " * 2 * 10**6)
    with pytest.raises(LimitExceeded, match="1 MB"):
        read_features([tmp_path / f"a.{suffix}"])


@pytest.mark.parametrize("suffix", ["gpkg", "zip", "geojson", "kml", "csv", "xlsx", "tif"])
@pytest.mark.parametrize("limit", ["features", "vertices"])
def test_limits_hold_in_every_format(tmp_path, monkeypatch, suffix, limit):
    path = exported(tmp_path / f"a.{suffix}")
    monkeypatch.setattr(layer, f"MAX_{limit.upper()}", 1)
    with pytest.raises(LimitExceeded, match=f"1 {limit}"):
        read_features([path])


@pytest.mark.parametrize("suffix", ["gpkg", "zip", "geojson", "kml", "kmz", "xlsx", "tif"])
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    path = exported(tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UnreadableFile):
        read_features([path])


def test_deep_nesting_is_refused(tmp_path):
    (tmp_path / "a.geojson").write_text("[" * 100_000)
    (tmp_path / "a.csv").write_text("wkt,class\n" + "GEOMETRYCOLLECTION(" * 100_000 + ",a\n")
    for name in ("a.geojson", "a.csv"):
        with pytest.raises(VeredaError):
            read_features([tmp_path / name])
