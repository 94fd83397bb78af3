"""Describe a class map so that it never forgets which samples trained it.

Assessment relies on that to tell a fit to the training samples from an accuracy.
"""

from dataclasses import replace

from vereda.assess.legends import legend_of
from vereda.engine import Legend, Model, Raster, RasterInfo


def mapped_by(image: Raster, model: Model, legend: Legend | None = None) -> RasterInfo:
    """The map that a model makes of an image. By default it has the model's map classes."""
    info = image.info.class_map((legend or model.info.legend).of_map())
    return replace(info, training_digest=model.info.training_digest)


def redrawn(class_map: Raster, legend: Legend | None = None) -> RasterInfo:
    """A changed copy of a map's band of classes. By default it has the same legend."""
    info = class_map.info.class_map(legend or legend_of(class_map))
    return replace(info, training_digest=class_map.info.training_digest)
