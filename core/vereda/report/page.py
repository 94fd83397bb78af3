"""The report as one HTML file, which needs no network and no server."""

import base64
import hashlib
from dataclasses import replace
from pathlib import Path

import folium
from folium.raster_layers import ImageOverlay
from jinja2 import Environment, PackageLoader, StrictUndefined

from vereda.assess.accuracy import Rating
from vereda.assess.areas import Areas
from vereda.assess.estimate import Estimate
from vereda.engine import Context, Raster, Table
from vereda.errors import UnreadableFile
from vereda.report import methods
from vereda.report.blocks import BASES, Section, hectares
from vereda.report.content import Report
from vereda.report.figure import map_png
from vereda.report.pictures import web_overlay
from vereda.report.sections import headline, sections

_ORDER = (
    "estimate",
    "areas",
    "change_matrix",
    "zone_estimates",
    "zone_areas",
    "accuracy",
    "error_patterns",
)
_TEMPLATES = Environment(
    loader=PackageLoader("vereda.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def report_html(report: Report, context: Context | None = None, static: Path | None = None) -> str:
    """`static` is the built front end, which holds Leaflet."""
    context, legend = context or Context(), report.legend
    leaflet_js, leaflet_css = _leaflet(static)
    map_id, drawing = _folium_map(report.class_map, context.stage(0, 0.5))
    printed = map_png(report.class_map, context.stage(0.5, 1), with_legend=False)
    scripts = [leaflet_js, drawing]
    return _TEMPLATES.get_template("page.html").render(
        report=report,
        legend=legend.classes,
        facts=_facts(report),
        sections=[*_results(report), *_methods(report)],
        recipe=report.recipe.model_dump_json(indent=1),
        bases=BASES,
        map_id=map_id,
        printed_map=_data_address(printed),
        leaflet_css=leaflet_css,
        scripts=scripts,
        script_hashes=" ".join(map(_hash, scripts)),
    )


def _folium_map(class_map: Raster, context: Context) -> tuple[str, str]:
    """The id of the map's element, and the script that fills it.

    folium runs any text as a template and then as HTML, so it is given none of the user's.
    """
    picture, corners = web_overlay(class_map, context)
    shown = folium.Map(
        tiles=None,
        control_scale=True,
        zoom_snap=0.1,
        scroll_wheel_zoom=False,
        attribution_control=False,
    )
    ImageOverlay(_data_address(picture), corners, alt="The class map").add_to(shown)
    shown.fit_bounds(corners, padding=(12, 12))
    page = shown.get_root()
    page.render()
    return shown.get_name(), page.script.render()  # type: ignore[attr-defined]


def _leaflet(static: Path | None) -> tuple[str, str]:
    packages = Path(__file__).parents[2]
    in_wheel, in_checkout = packages / "vereda_server/static", packages.parent / "frontend/dist"
    folder = (static or (in_wheel if in_wheel.is_dir() else in_checkout)) / "leaflet"
    try:
        script, style = ((folder / f"leaflet.{end}").read_text("utf-8") for end in ("js", "css"))
    except FileNotFoundError as error:
        raise UnreadableFile(
            "The report takes Leaflet from the built front end, which is missing. Build it with "
            "`npm --prefix frontend run build`."
        ) from error
    return script.partition("//# sourceMappingURL")[0], style


def _facts(report: Report) -> list[tuple[str, str]]:
    facts = [("Map", methods.describe(report.class_map).removeprefix("a map of ") + ".")]
    for areas in report.all(Areas)[:1]:
        facts.append(("Mapped area", f"{hectares(areas.total_ha)(areas.total_ha)} ha."))
    ratings = sorted(report.all(Rating), key=lambda table: list(BASES).index(table.basis))
    if not ratings or ratings[0].basis == "training":
        return [*facts, ("Overall accuracy", "Not assessed.")]
    return [*facts, ("Overall accuracy", headline(ratings[0]))]


def _results(report: Report) -> list[Section]:
    def place(table: Table) -> int:
        kind = getattr(table, "type", "")
        return _ORDER.index(kind) if kind in _ORDER else len(_ORDER)

    # An estimate shows the counted areas beside its own.
    shown = [t for t in report.tables if not (isinstance(t, Areas) and report.all(Estimate))]
    found, said = [], set[str]()
    for table in sorted(shown, key=place):
        for section in sections(table):
            found.append(replace(section, notes=[n for n in section.notes if n not in said]))
            said.update(section.notes)
    return found


def _methods(report: Report) -> list[Section]:
    told = {note for table in report.tables for note in table.notes}
    notes = [note for note in dict.fromkeys(report.notes) if note not in told]
    remarks = [Section("Notes from making the map", notes=notes)] if notes else []
    return [Section("Methods", methods.text(report)), *remarks]


def _data_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
