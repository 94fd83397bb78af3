"""GDAL's own clients read a project with a member's token."""

import subprocess

import numpy as np
import pyogrio
import pytest
import rasterio
import shapely
from rasterio.warp import transform_bounds

from tests.support.documents import blocks, shell
from tests.support.programs import require
from vereda.client import Client
from vereda.simulate import simulate

EDGE = 20037508.342789244
TILES = f"""<GDAL_WMS>
  <Service name="TMS"><ServerUrl>{{address}}</ServerUrl></Service>
  <DataWindow>
    <UpperLeftX>{-EDGE}</UpperLeftX><UpperLeftY>{EDGE}</UpperLeftY>
    <LowerRightX>{EDGE}</LowerRightX><LowerRightY>{-EDGE}</LowerRightY>
    <TileLevel>13</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY>
    <YOrigin>top</YOrigin>
  </DataWindow>
  <Projection>EPSG:3857</Projection><BandsCount>4</BandsCount>
  <BlockSizeX>256</BlockSizeX><BlockSizeY>256</BlockSizeY>
</GDAL_WMS>"""


@pytest.fixture(scope="module")
def project(server, tmp_path_factory):
    simulate(side_px=128).save(folder := tmp_path_factory.mktemp("landscape"))
    project = Client(server.url, server.token).create_project("For QGIS")
    project.add_scene(folder / "image.tif")
    project.add_samples(folder / "training.gpkg")
    return project


def test_ogr_copies_the_samples(server, project, tmp_path, monkeypatch):
    require("ogr2ogr"), monkeypatch.chdir(tmp_path)
    script, given = blocks("api.md", "sh")[-1], {"URL": server.url, "PROJECT": project.id}
    with pytest.raises(subprocess.CalledProcessError):
        shell(script, TOKEN="wrong", **given)
    shell(script, TOKEN=server.token, **given)

    _, _, shapes, (names,) = pyogrio.raw.read("samples.gpkg", columns=["class_name"])
    samples, classes = (
        project.sample_sets()[0].features(),
        {c["id"]: c["name"] for c in project.classes()},
    )
    assert names.tolist() == [classes[one["properties"]["class_id"]] for one in samples]
    drawn = [shapely.geometry.shape(one["geometry"]) for one in samples]
    assert shapely.equals_exact(shapely.from_wkb(shapes), drawn, 1e-12).all()


def test_gdal_puts_the_maps_tiles_in_their_place(server, project, tmp_path, monkeypatch):
    require("gdal_translate"), monkeypatch.chdir(tmp_path)
    class_map = project.classify(project.scenes()[0], "mlc")
    tiles = f"layers/{class_map.layer}/tiles/${{z}}/${{x}}/${{y}}.png"
    (tmp_path / "tiles.xml").write_text(
        TILES.format(address=f"{server.url}/api/v1/projects/{project.id}/{tiles}")
    )
    west, south, east, north = transform_bounds(4326, 3857, *class_map.tilejson()["bounds"])
    command = f"gdal_translate -q -projwin {west} {north} {east} {south} tiles.xml tiles.tif"
    with pytest.raises(subprocess.CalledProcessError):
        shell(command)
    shell(command, GDAL_HTTP_HEADERS=f"Authorization: Bearer {server.token}")

    with rasterio.open(class_map.download("map.tif")) as stored, rasterio.open("tiles.tif") as seen:
        rows, columns = np.mgrid[4:124:6, 4:124:6].reshape(2, -1)
        codes, palette = stored.read(1, masked=True)[rows, columns], stored.colormap(1)
        places = rasterio.warp.transform(stored.crs, seen.crs, *stored.xy(rows, columns))
        colours = np.array(list(seen.sample(zip(*places, strict=True))))[~codes.mask]
    # A tile's pixel is 19 m wide, so the one under the centre of a 30 m pixel shows that pixel.
    np.testing.assert_array_equal(colours, [palette[code] for code in codes.compressed()])
