"""A folder with a simulated file under each name that the manual and `--help` use."""

import datetime
import shutil

import numpy as np
import openpyxl
import pyogrio.raw
import shapely

from tests.support.rasters import samples_of
from tests.support.reference import labelled_from, with_errors
from vereda.classify.mlc import MaximumLikelihood
from vereda.engine import ArrayRaster, Context, Samples
from vereda.features.dated_stack import DatedStack
from vereda.features.indices import Index
from vereda.formats.geotiff import write_geotiff, write_scene
from vereda.formats.reference_files import design_path, load_design, write_points
from vereda.simulate import simulate
from vereda.workflows.classification import classification_recipe

SCENES = ("scene", "ms", "colour", "june", "july", "2025")


def write_users_files(folder, side_px=320):
    landscape, context = simulate(side_px), Context()
    landscape.save(folder)
    image, truth, grid = landscape.image, landscape.truth, landscape.image.grid
    (folder / "training.gpkg").rename(folder / "train.gpkg")
    for name in SCENES:
        shutil.copy(folder / "image.tif", folder / f"{name}.tif")
    shutil.copy(folder / "train.gpkg", folder / "plots.gpkg")

    days = [datetime.date(2016, month, 15) for month in range(1, 13, 2)]
    ndvi = [Index(name="ndvi").run(context, scene) for scene in landscape.dates]
    clear = ArrayRaster.on(grid, np.zeros((len(days), side_px, side_px), np.uint8))
    mapped = with_errors(truth)
    rasters = {
        **{f"B{n + 1}": image.select([n]) for n in range(1, 5)},
        **{"map": mapped, "other": with_errors(truth, 1), "1986": truth, "2001": mapped},
        **{"pan": landscape.pan, "palsar": landscape.radar, "dem": image.select([5])},
        **{"clouds": clear, "cloud_mask": clear, "scan": ArrayRaster.on(grid, image.values[:4])},
        "ndvi": DatedStack(dates=days).run(context, ndvi),
    }
    for name, raster in rasters.items():
        write_geotiff(raster, folder / f"{name}.tif")
    for name, scene in zip(("01", "03", "05"), landscape.stored_dates, strict=False):
        write_scene(scene, folder / f"2020-{name}.tif", context)

    half = side_px // 2
    halves = [(name, shapely.box(x, 0, x + half, side_px)) for name, x in (("W", 0), ("E", half))]
    write_polygons(folder / "districts.gpkg", samples_of(grid, *halves), "name")
    labels = ["mata", "cloud", *names(landscape.training)[2:]]
    field = Samples.labelled(landscape.training.geometries, labels, grid.crs)
    write_polygons(folder / "all.gpkg", field, "class", layer="train")
    places = shapely.get_coordinates(shapely.centroid(landscape.training.geometries))
    rows = [("x", "y", "cover")] + [
        (*place, name) for place, name in zip(places.tolist(), labels, strict=True)
    ]
    (folder / "field.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "field.xlsx")

    recipe = classification_recipe("forest").model_dump_json()
    for name in ("recipe.json", "forest.json"):
        (folder / name).write_text(recipe)
    MaximumLikelihood().run(context, image, landscape.training).save(folder / "model.npz")
    return landscape


def label_points(path, truth):
    """Stand in for the analyst, on the points that `vereda design` wrote."""
    write_points(labelled_from(truth, load_design(design_path(path))), path, revealed=True)


def names(samples):
    return [samples.legend[code].name for code in samples.codes]


def write_polygons(path, samples, field, **options):
    shapes, columns = shapely.to_wkb(samples.geometries), [np.array(names(samples), object)]
    pyogrio.raw.write(
        path, shapes, columns, [field], geometry_type="Polygon", crs=str(samples.crs), **options
    )
