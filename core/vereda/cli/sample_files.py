"""Sample files on the command line: the options that read them, and the `samples` command."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from vereda.cli.terminal import print_notes, print_rows, refuse_overwriting
from vereda.errors import NeedsChoice, UnsuitableInput, explain

if TYPE_CHECKING:
    from vereda.engine import Samples
    from vereda.formats.vectors import Features

ClassField = Annotated[str, Option(help="The field that holds each sample's class.")]
Layers = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="A layer or sheet to read; repeat to join. Or write FILE#NAME."),
]
SamplesCrs = Annotated[
    str | None, Option(metavar="EPSG:N", help="The samples' coordinate system, if not the file's.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of a CSV or shapefile: cp1251, ...")]
Columns = Annotated[str | None, Option(metavar="X,Y", help="A table's coordinate columns.")]
Recodes = Annotated[
    list[str] | None,
    Option(metavar="VALUE=CLASS", help="Read a value as a class. With no CLASS, leave it out."),
]
LegendFile = Annotated[
    Path | None, Option(metavar="FILE", help="Codes, names and colours: CSV, XLSX or QGIS style.")
]
_FLAGS = {
    "layers": "--layer NAME, or FILE#NAME",
    "columns": "--xy X,Y",
    "crs": "--samples-crs",
    "encoding": "--encoding",
    "field": "--field",
}


@dataclass(frozen=True)
class SampleReader:
    """Reads files as the options say, and names the option that would settle a doubt."""

    field: str
    layers: list[str] | None
    crs: str | None
    encoding: str | None
    xy: str | None
    recodes: list[str] | None
    legend: Path | None

    def samples(self, path: Path, placed: bool = True) -> "Samples":
        """`placed` says that they will lie on an image with a coordinate system."""
        from vereda.formats.legends import read_legend

        mapping = self.mapping()
        legend = read_legend(self.legend, self.encoding) if self.legend else None
        features = self.features(path, placed)
        try:
            return features.samples(self.field, legend, mapping)
        except NeedsChoice as doubt:
            raise _with_flag(doubt) from doubt

    def features(self, path: Path, placed: bool = True) -> "Features":
        return self._read(path, placed, self.layers or [], self.crs)

    def mapping(self) -> dict[str, int | str | None]:
        from vereda.formats.vectors import as_label

        pairs = [recode.rpartition("=") for recode in self.recodes or []]
        if not all(value for value, _, _ in pairs):
            raise UnsuitableInput("Write --recode as VALUE=CLASS, or VALUE= to leave a value out.")
        return {value: as_label(target) for value, _, target in pairs}

    def shapes(self, path: Path, placed: bool = True) -> "Features":
        """A second file, such as an area, which keeps a coordinate system of its own."""
        return self._read(path, placed, [], None)

    def _read(self, path: Path, placed: bool, layers: Sequence[str], crs: str | None) -> "Features":
        from pydantic import ValidationError

        from vereda.formats.crs import parse_crs
        from vereda.formats.features.layer import ReadOptions
        from vereda.formats.vectors import read_features

        if (file := without_layer(path)) != path:
            layers = [str(path).rpartition("#")[2]]
        x, _, y = (self.xy or "").partition(",")
        try:
            options = ReadOptions(
                layers=tuple(layers), crs=crs, encoding=self.encoding, x=x or None, y=y or None
            )
            features = read_features([file], parse_crs(self.crs) if self.crs else None, options)
            if placed:
                features.require_crs()
        except ValidationError as error:
            raise UnsuitableInput(f"{explain(error.errors())}.") from error
        except NeedsChoice as doubt:
            raise _with_flag(doubt) from doubt
        return features


def without_layer(path: Path) -> Path:
    """The file of FILE#LAYER."""
    return path if path.exists() or "#" not in path.name else Path(str(path).rpartition("#")[0])


def _with_flag(doubt: NeedsChoice) -> UnsuitableInput:
    return UnsuitableInput(f"{doubt} Use {_FLAGS[doubt.option]}.")


def samples(
    file: Annotated[Path, Argument(metavar="FILE")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its suffix picks the format.")
    ] = None,
    like: Annotated[Path | None, Option(metavar="IMAGE", help="The grid of a .tif output.")] = None,
    field: ClassField = "class",
    layer: Layers = None,
    samples_crs: SamplesCrs = None,
    encoding: Encoding = None,
    xy: Columns = None,
    recode: Recodes = None,
    legend: LegendFile = None,
) -> None:
    """Count a file's samples by class, list what is repaired or left out, and convert it.

    \b
    Example:
      vereda samples field.xlsx --field cover --samples-crs EPSG:32722 -o train.gpkg
    """
    from vereda.formats.images import open_image
    from vereda.formats.sample_exports import write_samples

    reader = SampleReader(field, layer, samples_crs, encoding, xy, recode, legend)
    found = reader.samples(file, placed=output is not None)
    if output is not None:
        refuse_overwriting([output], [without_layer(file), *filter(None, [like, legend])])
        write_samples(found, output, open_image([like]).grid if like else None)
    counts = [(c.name, c.code, int((found.codes == c.code).sum())) for c in found.legend.classes]
    print_rows([("Class", "Code", "Samples"), *counts])
    print_notes(found.notes)
