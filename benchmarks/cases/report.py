from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import shapely
from rasterio.features import shapes

from benchmarks.case import Case, Contender, Job, operation
from vereda.formats.maps import open_map
from vereda.report.files import write_report
from vereda.report.running import report_recipe, run_report


def _report(name: str) -> Contender:
    """As `vereda report map0.tif -o NAME` does."""

    def prepare(scene: Path, scratch: Path) -> Job:
        def job() -> None:
            inputs = {"map": open_map(scene / "map0.tif")}
            write_report(run_report(*report_recipe(None), inputs, {}, scratch), scratch / name)

        return job

    return prepare


def _in_memory(scene: Path, scratch: Path) -> Job:
    """GDAL's polygoniser on the whole map, written in one transaction."""

    def job() -> None:
        with rasterio.open(scene / "map0.tif") as file:
            found, crs = list(shapes(file.read(1), transform=file.transform)), file.crs.wkt
        outlines = shapely.to_wkb([shapely.geometry.shape(outline) for outline, _ in found])
        codes = np.array([code for _, code in found], np.int32)
        path = scratch / "out.gpkg"
        pyogrio.raw.write(path, outlines, [codes], ["code"], geometry_type="Polygon", crs=crs)

    return job


CASES = [
    Case("HTML report", 4096, _report("out.html")),
    Case("Map as polygons", 1024, _report("out.gpkg"), {"rasterio": _in_memory}),
    Case("From-to map", 4096, operation("change", {"before": "map0.tif", "after": "map1.tif"})),
]
