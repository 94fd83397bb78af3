"""A layer as a folium map that loads nothing from a CDN."""

import re
from typing import Any

import folium
from branca.element import Element


def layer_map(tilejson: dict[str, Any], legend: list[tuple[str, str]], server: str) -> folium.Map:
    """The Vereda server at `server` supplies Leaflet as well as the tiles."""
    west, south, east, north = tilejson["bounds"]
    corners = [[south, west], [north, east]]
    shown = folium.Map(tiles=None, control_scale=True, max_zoom=tilejson["maxzoom"])
    shown.default_js = [("leaflet", f"{server}/leaflet/leaflet.js")]
    shown.default_css = [("leaflet_css", f"{server}/leaflet/leaflet.css")]
    shown.glyphicons_css = ""
    folium.TileLayer(
        tilejson["tiles"][0],
        attr="Vereda",
        min_zoom=tilejson["minzoom"],
        max_zoom=tilejson["maxzoom"],
        bounds=corners,
    ).add_to(shown)
    shown.fit_bounds(corners)
    if legend:
        rows = "<br>".join(
            f'<span style="color:{inert(colour)}">&#9632;</span> {inert(name)}'
            for name, colour in legend
        )
        place = "position:absolute;z-index:999;top:10px;right:10px;padding:6px 10px"
        box = f'<div style="{place};background:white;font:13px/1.5 sans-serif">{rows}</div>'
        shown.get_root().html.add_child(Element(box))  # type: ignore[attr-defined]
    return shown


def inert(text: str) -> str:
    """folium evaluates text as a Jinja template and then as HTML, so escape for both."""
    return re.sub(r"[^\w .,-]", lambda found: f"&#{ord(found[0])};", text)
