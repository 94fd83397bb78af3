"""No file reaches outside its folder, and none past a limit takes long to refuse."""

import gzip
import io
import tarfile
import zipfile

import numpy as np
import pytest
import rasterio

from tests.support.rasters import write_tiff
from tests.support.stac import serving
from vereda.errors import LimitExceeded, UnreadableFile
from vereda.formats import archives
from vereda.formats.archives import unpack
from vereda.formats.images import open_image

ONES = np.ones((64, 64), "u1")


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(path, name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    with tarfile.open(path, "w") as archive:
        archive.addfile(member, io.BytesIO())
    return path


def test_archives_are_replaced_by_their_files(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"b.txt.gz": gzip.compress(b"b")}).read_bytes()
    files = {"x\\a.txt": "a", "x/": "", "__MACOSX/x/._a.txt": "", "c.txt.gz": gzip.compress(b"c")}
    plain = tmp_path / "plain.tif"
    found = unpack([zipped(tmp_path / "A.ZIP", files), plain], tmp_path / "out")
    assert [path.read_text() for path in found[:2]] + found[2:] == ["a", "c", plain]
    with pytest.raises(LimitExceeded, match="other archives"):
        unpack([zipped(tmp_path / "deep.zip", {"inner.zip": inner})], tmp_path / "out")


@pytest.mark.parametrize("name", ["../../a", "x/../../../a", "..\\..\\a", "{}/a", "C:a"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    name = name.format(tmp_path)
    for path in (zipped(tmp_path / "z.zip", {name: "x"}), tarred(tmp_path / "t.tar", name)):
        with pytest.raises(UnreadableFile, match="outside"):
            unpack([path], tmp_path / "out")
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_links_are_refused(tmp_path, kind):
    with pytest.raises(UnreadableFile, match="link"):
        unpack([tarred(tmp_path / "t.tar", "a.tif", type=kind, linkname="../b.tif")], tmp_path)


def test_archive_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 10**6)
    (tmp_path / "a.tif.gz").write_bytes(gzip.compress(bytes(10**7)))
    many = zipped(tmp_path / "many.zip", dict.fromkeys(map(str, range(10_001)), ""))
    for path in (zipped(tmp_path / "z.zip", {"a": bytes(10**7)}), tmp_path / "a.tif.gz", many):
        with pytest.raises(LimitExceeded):
            unpack([path], tmp_path / "out")
    assert sum(path.stat().st_size for path in (tmp_path / "out").glob("*/*")) < 3 * 10**6


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tif.gz"])
def test_a_damaged_archive_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"not an archive")
    with pytest.raises(UnreadableFile, match=f"{name} is damaged"):
        unpack([tmp_path / name], tmp_path / "out")


@pytest.mark.parametrize(
    "trap", ["a.tif", "a.tif.ovr", "a.tif.MSK", "a.aux", "tag", "a.tif.aux.xml"]
)
def test_an_image_cannot_name_another_address(tmp_path, trap):
    path = write_tiff(tmp_path / "a.tif", ONES)
    with serving(lambda request: (404, {}, b"")) as elsewhere:
        address = f"/vsicurl/{elsewhere.url}/b.tif"
        virtual = (
            '<VRTDataset rasterXSize="64" rasterYSize="64"><VRTRasterBand dataType="Byte" band="1">'
            f"<SimpleSource><SourceFilename>{address}</SourceFilename></SimpleSource>"
            "</VRTRasterBand></VRTDataset>"
        )
        if trap == "tag":
            with rasterio.open(path, "r+") as file:
                file.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=address)
        elif trap.endswith("xml"):
            (tmp_path / trap).write_text(
                f'<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{address}</MDI>'
                "</Metadata></PAMDataset>"
            )
        else:
            (tmp_path / trap).write_text("EHFA_HEADER_TAG" * trap.endswith("aux") + virtual)
        with pytest.raises(UnreadableFile):
            open_image([path]).read()
        assert not elsewhere.sent


def test_honest_sidecars_work(tmp_path):
    path = write_tiff(tmp_path / "a.tif", ONES)
    with (
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False, TIFF_USE_OVR=True),
        rasterio.open(path, "r+") as file,
    ):
        file.write_mask(np.tri(64, dtype=bool))
        file.build_overviews([2])
    assert (tmp_path / "a.tif.ovr").exists()
    np.testing.assert_array_equal(open_image([path]).read().valid, np.tri(64))


def test_a_spill_file_must_lie_beside_its_image(tmp_path):
    header = write_tiff(tmp_path / "secret.img", ONES, driver="HFA", use_spill="YES").read_bytes()
    (tmp_path / "secret.ige").rename(tmp_path / "ret.ige")
    (tmp_path / "upload").mkdir()
    (path := tmp_path / "upload/a.img").write_bytes(header.replace(b"secret.ige", b"../ret.ige"))
    with pytest.raises(UnreadableFile, match="another file"):
        open_image([path])


@pytest.mark.parametrize(
    "layout",
    [
        {
            "width": 200_000,
            "height": 200_000,
            "count": 1,
            "tiled": True,
            "blockxsize": 8192,
            "blockysize": 8192,
        },
        {"width": 8, "height": 8, "count": 2001},
        {
            "width": 32768,
            "height": 32768,
            "count": 1,
            "tiled": True,
            "blockxsize": 32768,
            "blockysize": 32768,
        },
    ],
)
def test_raster_limits(tmp_path, layout):
    rasterio.open(tmp_path / "a.tif", "w", "GTiff", dtype="uint8", sparse_ok=True, **layout).close()
    with pytest.raises(LimitExceeded):
        open_image([tmp_path / "a.tif"])
