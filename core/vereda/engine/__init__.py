"""The names that the author of an operation needs."""

from vereda.engine.bands import Acquisition, Band, BandRef
from vereda.engine.context import Context
from vereda.engine.grid import Grid, Window
from vereda.engine.legend import Legend, LegendClass
from vereda.engine.local import local
from vereda.engine.operation import ClassMap, Image, Operation, Segments
from vereda.engine.raster import ArrayRaster, Block, Raster, RasterInfo
from vereda.engine.samples import Samples, Shapes
from vereda.engine.values import Array, Model, Table

__all__ = [
    "Acquisition",
    "Array",
    "ArrayRaster",
    "Band",
    "BandRef",
    "Block",
    "ClassMap",
    "Context",
    "Grid",
    "Image",
    "Legend",
    "LegendClass",
    "Model",
    "Operation",
    "Raster",
    "RasterInfo",
    "Samples",
    "Segments",
    "Shapes",
    "Table",
    "Window",
    "local",
]
