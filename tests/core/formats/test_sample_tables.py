"""Field points as spreadsheets, Windows and people save them."""

import openpyxl
import pytest
import shapely

from vereda.cli.sample_files import SampleReader
from vereda.errors import LimitExceeded, NeedsChoice, UnreadableFile, UnsuitableInput
from vereda.formats import tables
from vereda.formats.features.coordinates import degrees
from vereda.formats.vectors import ReadOptions, read_samples

CLEAN = "lon,lat,class\n-55.5,-11.25,Água\n-55.125,-11.75,forest\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
POINTS = [(-55.5, -11.25, "Água"), (-55.125, -11.75, "forest")]
UTM_POINTS = [(500123, 9600456.5, "a"), (501000, 9601000, "b")]


def read(tmp_path, content, **options):
    path = tmp_path / "points.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_samples(path, options=ReadOptions(**options))


def listed(samples):
    places = shapely.get_coordinates(samples.geometries).tolist()
    return [
        (*xy, samples.legend[code].name) for xy, code in zip(places, samples.codes, strict=True)
    ]


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Field trip, May 2020;;\n;;\n" + SEMICOLONS,
    "separator line": "sep=;\n" + SEMICOLONS,
    "empty rows and columns": "".join(f",{line},,\n,,,,\n\n" for line in CLEAN.splitlines()),
    "header spelling": CLEAN.replace("lon,lat,class", " LONGITUDE (°) ,Lat_DD, Class"),
    "latitude first": "lat,lon,class\n-11.25,-55.5,Água\n-11.75,-55.125,forest\n",
    "quoted commas": 'lon,lat,class\n"-55,5","-11,25",Água\n"-55,125","-11,75",forest\n',
    "minutes": "lon;lat;class\n55°30'W;11°15'00\"S;Água\nO 55 7 30;S 11º45,0';forest\n",
    "minus signs": CLEAN.replace("-", "\u2212"),
    "sums": CLEAN + "-110.625,-23,Total\n",
    "full-width digits": CLEAN.replace("-55.5", "\uff0d\uff15\uff15\uff0e\uff15"),
    "footer": CLEAN + "Total,2,\n",
    "well-known text": "WKT,class\nPOINT Z (-55.5 -11.25 9),Água\nPOINT(-55.125 -11.75),forest\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_every_way_of_saving_gives_the_same_points(tmp_path, content):
    samples = read(tmp_path, content)
    assert listed(samples) == POINTS
    assert samples.crs.to_epsg() == 4326


@pytest.mark.parametrize(
    "rows",
    [
        "500123;9600456.5;a\n501000;9601000;b",
        "500.123;9.600.456,5;a\n501.000;9.601.000;b",
        "500,123;9,600,456.5;a\n501,000;9,601,000;b",
        "500 123;9\xa0600\xa0456,5;a\n501'000;9,601E+06;b",
    ],
)
def test_eastings_may_have_thousands_marks(tmp_path, rows):
    assert listed(read(tmp_path, f"X;Y;class\n{rows}", crs="32722")) == UTM_POINTS
    assert read(tmp_path, f"X;Y;class\n{rows}").crs is None


def test_a_projected_system_picks_the_projected_columns(tmp_path):
    content = "lon,lat,easting,northing,class\n-51,-3.6,500123,9600456.5,a\n"
    assert listed(read(tmp_path, content, crs="32722")) == UTM_POINTS[:1]


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        ("lon,lat,class\n-55,5,-11,25,a\n", UnreadableFile, "Row 2 .* more cells"),
        ('lon,lat,class\n1,2,"a\n3,4,b\n', UnreadableFile, "quotation mark"),
        ("x;y;class\n500.123;600.456;a\n", UnsuitableInput, "row 2 .* 500.123 could have"),
        ("lon,lat,class\n500123,9600456,a\n", NeedsChoice, "not longitude and latitude"),
        ("a,b,class\n1,2,a\n", NeedsChoice, "coordinate columns .* a, b and class"),
        ("lon,lat,class,class\n1,2,a,b\n", NeedsChoice, "class column 3 and class column 4"),
        ("lon,lat,class\nhere,there,a\n", UnsuitableInput, "row 2 has 'here'"),
        ("lon,lat,class\n", UnreadableFile, "no samples"),
        ("", UnreadableFile, "no samples"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(tmp_path, content, error, message):
    with pytest.raises(error, match=message):
        read(tmp_path, content)


def test_columns_and_encoding_can_be_given(tmp_path):
    content = "a,b,class\n30.5,50.5,лес\n".encode("cp1251")
    assert listed(read(tmp_path, content, x="A", y="b", encoding="Windows-1251"))[0][2] == "лес"
    assert "Windows-1252" in read(tmp_path, content, x="a", y="b").notes[0]


def test_what_is_left_out_is_listed(tmp_path):
    samples = read(tmp_path, CLEAN + "\n,1,a\n1,99,a\n1,2,\n1,2,NA\n")
    assert listed(samples) == POINTS
    assert [note.split(" of ")[0] for note in samples.notes if "Left out" in note] == [
        "Left out, with no readable coordinates: row 5",
        "Left out, off the Earth: row 6",
        "Left out, with no 'class': row 7",
        "Left out, as 'NA': row 8",
    ]


@pytest.mark.parametrize("text", ["55°61'", "", "1.2.3", "nan", "55.5 30"])
def test_nonsense_is_no_angle(text):
    assert degrees(text) != degrees(text)


def test_a_workbook_is_read_from_the_sheet_with_coordinates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    book.active.append(["Collected in May"])
    sheet = book.create_sheet("Points")
    for row in [["Field trip"], [], [None, "Lon", "Lat", "CLASS"], [None, *POINTS[0]], []]:
        sheet.append(row)
    sheet.append([None, "-55,125", "-11,75", "forest "])
    book.save(tmp_path / "points.xlsx")
    assert listed(read_samples(tmp_path / "points.xlsx")) == POINTS


def test_a_sparse_workbook_is_refused_before_it_fills_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 100_000)
    book = openpyxl.Workbook()
    for row in range(1, 20):
        book.active.cell(row, 16_000, "x")
    book.save(tmp_path / "wide.xlsx")
    with pytest.raises(LimitExceeded, match="cells"):
        read_samples(tmp_path / "wide.xlsx")


def test_the_command_line_names_the_option_that_settles_a_doubt(tmp_path):
    (path := tmp_path / "field.csv").write_text("a;b;class\n500123;9600456,5;mata\n")
    options = {"field": "class", "layers": None, "encoding": None, "legend": None}
    options["recodes"] = ["mata=Forest"]
    with pytest.raises(UnsuitableInput, match="--xy"):
        SampleReader(crs=None, xy=None, **options).samples(path)
    with pytest.raises(UnsuitableInput, match="--samples-crs"):
        SampleReader(crs=None, xy="a,b", **options).samples(path)
    samples = SampleReader(crs="32722", xy="a,b", **options).samples(tmp_path / "field.csv#field")
    assert listed(samples) == [(500123, 9600456.5, "Forest")]
