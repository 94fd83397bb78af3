"""Copy an archive's files as uploads are copied, so that no other process opens the originals."""

import json
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from pydantic_core import from_json

from vereda.classify.details import describe
from vereda.engine import Context, Model, Samples
from vereda.errors import UnreadableFile
from vereda.formats.geotiff import write_geotiff
from vereda.formats.raster_file import RasterFile
from vereda.formats.reference_files import load_design, save_design
from vereda_server.archives.reading import read_json
from vereda_server.archives.renumbering import Renumbering
from vereda_server.results import TABLE


def copy_checked(
    source: Path, target: Path, context: Context, ids: Renumbering, names_samples: bool
) -> None:
    """`names_samples` says that the numbers of samples in it are ids, not places in a file."""
    if source.is_dir():
        raise ValueError("it is a folder")
    target.parent.mkdir(exist_ok=True)
    if source.suffix == ".tif":
        image = RasterFile(source)
        if image.grid.crs is None or not np.isfinite(image.grid.lonlat_bounds).all():
            raise ValueError("it has no place on the Earth")
        write_geotiff(image, target, context, cog=True)
    elif source.suffix == ".json":
        _copy_table(source, target, ids, names_samples)
    elif isinstance(value := _arrays(source), Model):
        describe(value)
        value.save(target)
    else:
        if names_samples:
            renumbered = [ids.new("sample", one) for one in value.ids.tolist()]
            value = replace(value, ids=np.array(renumbered, np.int64))
        value.save(target)


def _copy_table(source: Path, target: Path, ids: Renumbering, names_samples: bool) -> None:
    text = read_json(source)
    if "type" not in from_json(text):  # a reference sample
        save_design(load_design(source), target)
        return
    table = TABLE.validate_json(text).model_dump(mode="json")
    if names_samples:
        ids.figures(table)
    target.write_text(json.dumps(table, indent=1), encoding="utf-8")


def _arrays(path: Path) -> Model | Samples:
    try:
        with ZipFile(path) as packed:
            if "info.npy" in packed.namelist():
                return Model.load(path)
            if sum(entry.file_size for entry in packed.infolist()) > path.stat().st_size:
                raise ValueError("Vereda does not compress them")
        samples = Samples.load(path)
        columns = samples.codes, samples.ids
        whole = all(one.shape == (len(samples),) and one.dtype.kind in "iu" for one in columns)
        if not whole or set(np.unique(samples.codes).tolist()) - set(samples.legend.codes):
            raise ValueError("every sample needs an id, and a class of the legend")
        return samples
    except Exception as error:  # as in `Model.load`
        raise UnreadableFile("it is neither a model nor samples that Vereda wrote") from error
