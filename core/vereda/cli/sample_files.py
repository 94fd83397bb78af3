"""Sample files on the command line: the options that read them, and the `samples` command."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from vereda.cli.options import without_layer
from vereda.cli.terminal import print_notes, print_rows, refuse_overwriting, working
from vereda.errors import NeedsChoice, UnsuitableInput, explain

if TYPE_CHECKING:
    from vereda.engine import Samples
    from vereda.engine.operation import Kind, Value
    from vereda.formats.vectors import Features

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

    field: Annotated[str, Option(help="The field that holds each sample's class.")] = "class"
    layers: Annotated[
        list[str] | None,
        Option(
            "--layer",
            metavar="NAME",
            help="A layer or sheet to read; repeat to join. Or write FILE#NAME.",
        ),
    ] = None
    crs: Annotated[
        str | None,
        Option(
            "--samples-crs",
            metavar="EPSG:N",
            help="The samples' coordinate system, if not the file's.",
        ),
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of a CSV or shapefile: cp1251, ...")
    ] = None
    xy: Annotated[str | None, Option(metavar="X,Y", help="A table's coordinate columns.")] = None
    recodes: Annotated[
        list[str] | None,
        Option(
            "--recode",
            metavar="VALUE=CLASS",
            help="Read a value as a class. With no CLASS, leave it out.",
        ),
    ] = None
    legend: LegendFile = None

    def inputs(self, wanted: Mapping[str, tuple["Kind", Sequence[Path]]]) -> dict[str, "Value"]:
        """A recipe's inputs. Rasters come first, as they say whether the rest need a CRS."""
        from vereda.engine import Raster
        from vereda.formats.inputs import open_input

        vectors = {"samples": self.samples, "shapes": self.shapes}
        opened = {
            name: open_input(kind, paths, self.field)
            for name, (kind, paths) in wanted.items()
            if kind not in vectors or len(paths) > 1
        }
        placed = any(isinstance(one, Raster) and one.grid.crs for one in opened.values())
        return {
            name: opened[name] if name in opened else vectors[kind](paths[0], placed)
            for name, (kind, paths) in wanted.items()
        }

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


def reads_samples(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each field of `SampleReader`, in place of its `reader`."""
    options = inspect.signature(SampleReader).parameters
    own = inspect.signature(command).parameters
    shown = [
        one.replace(kind=one.KEYWORD_ONLY)
        for one in (*own.values(), *options.values())
        if one.name != "reader"
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        reader = SampleReader(**{name: given.pop(name) for name in options})
        command(reader=reader, **given)

    run.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in shown}
    return run


def _with_flag(doubt: NeedsChoice) -> UnsuitableInput:
    return UnsuitableInput(f"{doubt} Use {_FLAGS[doubt.option]}.")


@reads_samples
def samples(
    reader: SampleReader,
    file: Annotated[Path, Argument(metavar="FILE")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its suffix picks the format.")
    ] = None,
    like: Annotated[Path | None, Option(metavar="IMAGE", help="The grid of a .tif output.")] = None,
) -> None:
    """Count a file's samples by class, list what is repaired or left out, and convert it.

    \b
    Example:
      vereda samples field.xlsx --field cover --samples-crs EPSG:32722 -o train.gpkg
    """
    from vereda.formats.images import open_image
    from vereda.formats.sample_exports import write_samples

    refuse_overwriting([output], [file, like, reader.legend])
    with working() as context:
        context.stage(0, 1, f"Reading {file.name}")
        found = reader.samples(file, placed=output is not None)
        if output is not None:
            context.stage(0.5, 1, f"Writing {output.name}")
            write_samples(found, output, open_image([like]).grid if like else None)
    counts = [(c.name, c.code, int((found.codes == c.code).sum())) for c in found.legend.classes]
    print_rows([("Class", "Code", "Samples"), *counts])
    print_notes(found.notes)
