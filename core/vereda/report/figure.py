"""The map as a figure for print, with coordinates, a scale bar and a legend."""

import io
import math
import textwrap
import threading
import warnings

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar  # type: ignore[import-untyped]
from PIL import Image

from vereda.engine import Context, Grid, Legend, Raster
from vereda.engine.grid import crs_name
from vereda.engine.ground import Ground
from vereda.report.pictures import coloured, covering

_MAP_INCHES, _DOTS_PER_INCH = 6.5, 300
_MOST_LEGEND_ROWS, _MOST_LEGEND_ENTRIES = 30, 120
_FAST = {"compress_level": 0}
_drawing = threading.Lock()  # Matplotlib is not safe in threads


def map_png(
    class_map: Raster, context: Context | None = None, title: str = "", with_legend: bool = True
) -> bytes:
    """North up, in the map's own coordinate system."""
    x, y = class_map.grid.outline()
    grid = covering(class_map.grid, class_map.grid.crs, (x.min(), y.min(), x.max(), y.max()))
    ground, picture = Ground(grid), coloured(class_map, grid, context or Context())
    tall = grid.height * ground.pixel_height_m / (grid.width * ground.pixel_width_m)
    width, height = _MAP_INCHES * min(1, 1 / tall), _MAP_INCHES * min(1, tall)
    with _drawing:
        figure = Figure(figsize=(width, height), dpi=_DOTS_PER_INCH)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()))
        _coordinates(axes, grid)
        _scale_bar(axes, ground.pixel_width_m / grid.transform.a, grid.width * grid.transform.a)
        if title:
            axes.set_title(_wrapped(title, 70), loc="left", fontsize=11, parse_math=False)
        if with_legend and class_map.info.legend is not None:
            _legend(axes, class_map.info.legend)
        file = io.BytesIO()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            box = figure.get_tightbbox().padded(0.15)
            figure.savefig(file, format="png", bbox_inches=box, transparent=True, pil_kwargs=_FAST)
    # The map goes under the frame here, as Matplotlib would copy it many times over, in floats.
    frame = Image.open(file)
    left, top, across, down = (
        round(inches * _DOTS_PER_INCH) for inches in (-box.x0, box.y1 - height, width, height)
    )
    shown = picture.resize((max(1, across), max(1, down)), Image.Resampling.NEAREST).convert("RGBA")
    page, whole = Image.new("RGB", frame.size, "white"), io.BytesIO()
    page.paste(shown, (left, top), shown)
    page.paste(frame, mask=frame)
    page.save(whole, "PNG", compress_level=3, dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH))
    return whole.getvalue()


def _coordinates(axes: Axes, grid: Grid) -> None:
    assert grid.crs is not None
    names = ("Longitude", "Latitude") if grid.crs.is_geographic else ("Easting", "Northing")
    unit = "degrees" if grid.crs.is_geographic else grid.crs.linear_units.replace("metre", "m")
    axes.set_xlabel(_wrapped(f"{names[0]} ({unit}), {crs_name(grid.crs)}", 80), fontsize=8)
    axes.set_ylabel(f"{names[1]} ({unit})", fontsize=8)
    axes.locator_params(nbins=5)
    axes.tick_params(labelsize=7.5)
    axes.tick_params("y", labelrotation=90, labelrotation_mode="ytick")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))


def _scale_bar(axes: Axes, metres_per_unit: float, span: float) -> None:
    """A round length of at most a quarter of the width, true at the map's middle."""
    most = metres_per_unit * span / 4
    power = 10 ** math.floor(math.log10(most))
    metres = max(step * power for step in (1, 2, 5) if step * power <= most)
    axes.add_artist(
        AnchoredSizeBar(
            axes.transData,
            metres / metres_per_unit,
            f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m",
            "lower left",
            pad=0.5,
            borderpad=0.8,
            sep=3,
            size_vertical=span / 200,
            fontproperties={"size": 8},
        )
    )


def _legend(axes: Axes, legend: Legend) -> None:
    shown = legend.classes[:_MOST_LEGEND_ENTRIES]
    patches = [Patch(facecolor=c.colour, edgecolor="#444444", linewidth=0.4) for c in shown]
    names = [_wrapped(entry.name, 32) for entry in shown]
    if more := len(legend.classes) - len(shown):
        patches, names = [*patches, Patch(visible=False)], [*names, f"and {more:,} more"]
    box = axes.legend(
        patches,
        ["class"] * len(names),  # the names are set below, where no character means anything
        loc="upper left",
        bbox_to_anchor=(1.02, 1),
        borderaxespad=0,
        ncols=-(-len(names) // _MOST_LEGEND_ROWS),
        frameon=False,
        fontsize=9,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=3)
