"""Whenever the disk fills, a raster is written whole or refused for that reason."""

import pytest

from tests.support.faults import filled, small_disk
from vereda.engine import Context
from vereda.errors import VeredaError
from vereda.formats.geotiff import write_geotiff
from vereda.simulate import simulate


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("cog", [False, True])
def test_no_file_is_cut_short(cog, threads, tmp_path):
    image, context, refusals = simulate(side_px=300).image.select([1, 2]), Context(threads), []
    write_geotiff(image, tmp_path / "whole.tif", context, cog)
    with small_disk(tmp_path / "disk", 4) as disk:
        for spare in range(0, 2**21, 4096):
            with filled(disk, spare):
                try:
                    write_geotiff(image, disk / "image.tif", context, cog)
                    break
                except VeredaError as error:
                    refusals.append(str(error))
            assert not list(disk.iterdir())
        assert (disk / "image.tif").read_bytes() == (tmp_path / "whole.tif").read_bytes()
    assert refusals
    assert all("disk is full" in refusal for refusal in refusals)
