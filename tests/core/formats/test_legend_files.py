import pytest

from vereda.engine.legend import Legend, LegendClass
from vereda.errors import UnsuitableInput
from vereda.formats.legends import legend_bytes, read_legend

CLEAN = "code,name,colour\n3,Água,#0000ff\n311,Forest,#008000\n"
EXPECTED = [(3, "Água", "#0000ff"), (311, "Forest", "#008000")]
VECTOR_STYLE = """<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis><renderer-v2 type="categorizedSymbol"><categories>
<category value="3" label="Água" symbol="0"/><category value="311" label="Forest" symbol="1"/>
<category value="" label="" symbol="2"/></categories><symbols>
<symbol name="0"><layer><Option><Option name="color" value="0,0,255,255,rgb:0,0,1,1"/>
<Option name="outline_color" value="35,35,35,255"/></Option></layer></symbol>
<symbol name="1"><layer><prop k="color" v="0,128,0,255"/></layer></symbol>
</symbols></renderer-v2></qgis>"""


def read(tmp_path, content, name="legend.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_legend(tmp_path / name)


def listed(legend):
    return [(entry.code, entry.name, entry.colour) for entry in legend.classes]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        ("Legend, 2020;;\r\n\r\n" + CLEAN.replace(",", ";")).encode("cp1252"),
        "Label\tValue\tColor\nForest\t311,0\tgreen\n\nÁgua\t003\t0000FF\n".encode("utf-16"),
        "ID,Class name,R,G,B\n3,Água,0,0,255\n311,Forest,0,128,0\n",
        'Código,Nome,Cor\n3,Água,"0, 0, 255"\n311,Forest,"rgb(0,128,0)"\n',
    ],
)
def test_every_way_of_saving_gives_the_same_legend(tmp_path, content):
    assert listed(read(tmp_path, content)) == EXPECTED


def test_a_categorised_qgis_style_is_a_legend(tmp_path):
    assert listed(read(tmp_path, VECTOR_STYLE, "parcels.qml")) == EXPECTED


def test_exports_read_back(tmp_path):
    first = LegendClass(code=0, name='=cmd "a", <b>', colour="#010203")
    legend = Legend.of([first, LegendClass(code=7, name="Água", colour="#040506", parent=0)])
    assert b"'=cmd" in legend_bytes(legend, "csv")
    assert read(tmp_path, legend_bytes(legend, "csv")) == legend
    assert listed(read(tmp_path, legend_bytes(legend, "qml"), "a.qml")) == listed(legend)


def test_missing_codes_and_colours_are_filled_in(tmp_path):
    legend = read(tmp_path, "name,parent\nwater,\nturbid water,Water\n")
    assert [(c.code, c.parent) for c in legend.classes] == [(1, None), (2, 1)]
    assert legend[1].colour == "#0072b2" != legend[2].colour


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "3,Lake,#000000\n", "Row 4 .* repeats .* 'Água'"),
        (CLEAN + "4,FOREST,#000000\n", "Row 4 .* repeats .* 'Forest'"),
        (CLEAN + "1.5,Lake,#000000\n", "Row 4 .* code '1.5'"),
        (CLEAN + "4,Lake,bluish\n", "Row 4 .* colour 'bluish'"),
        ("code,name,parent\n1,a,9\n", "parent '9'"),
        ("3,Água,#0000ff\n4,b,#000000\n", "header row"),
    ],
)
def test_a_faulty_legend_is_refused_by_row(tmp_path, content, message):
    with pytest.raises(UnsuitableInput, match=message):
        read(tmp_path, content)
