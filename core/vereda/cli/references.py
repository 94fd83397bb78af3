"""What judges a map on the command line: test samples, or a design with its labelled points."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vereda.cli.options import without_layer
from vereda.cli.sample_files import SampleReader

if TYPE_CHECKING:
    from vereda.engine import Raster
    from vereda.engine.reference import ReferenceSample


def design_beside(points: Path | None) -> Path | None:
    from vereda.formats.reference_files import design_path

    beside = design_path(without_layer(points)) if points else None
    return beside if beside and beside.exists() else None


def labelled(design: Path, points: Path | None, reader: SampleReader) -> "ReferenceSample":
    from vereda.formats.legends import read_legend
    from vereda.formats.reference_files import load_design, read_labels, with_file_labels

    sample = load_design(design)
    if reader.legend is not None:
        added = (one.name for one in read_legend(reader.legend, reader.encoding).classes)
        sample = sample.with_labels(list(sample.labels), sample.legend.including(added))
    if points is None:
        return sample
    found = read_labels(reader.features(points), sample, reader.field, reader.mapping())
    return with_file_labels(sample, found)


def unknown_training(maps: Sequence["Raster"]) -> tuple[str, ...]:
    """A map file tells that it was trained, but not where."""
    note = "Any pixels that also trained the map are counted. Give --training FILE to omit them."
    return (note,) if any(one.info.training_digest for one in maps) else ()
