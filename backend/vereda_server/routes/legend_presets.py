from fastapi import APIRouter

from vereda.classify.legend_presets import LEGEND_PRESETS
from vereda.engine import Legend, LegendClass
from vereda.errors import listing
from vereda_server.access import Editing, Seeing
from vereda_server.errors import NotFound
from vereda_server.fields import Outgoing
from vereda_server.projects import ProjectLegend, begin_change

router = APIRouter(prefix="/projects/{project_id}/legend/presets", tags=["Legend"])


class LegendPreset(Outgoing):
    name: str
    title: str
    source: str
    classes: list[LegendClass]


@router.get("")
def list_legend_presets(access: Seeing) -> list[LegendPreset]:
    return [
        LegendPreset(
            name=name,
            title=preset.title,
            source=preset.source,
            classes=list(preset.added_to(Legend()).classes),
        )
        for name, preset in LEGEND_PRESETS.items()
    ]


@router.post("/{name}", status_code=204)
def add_legend_preset(name: str, access: Editing) -> None:
    """Add the preset's classes. Those that the project already has stay as they are."""
    if name not in LEGEND_PRESETS:
        raise NotFound(f"There is no such preset. The presets are {listing(LEGEND_PRESETS)}.")
    begin_change(access.session, access.project.id)
    classes = ProjectLegend(access.session, access.project.id)
    classes.extend(LEGEND_PRESETS[name].added_to(classes.legend))
    access.session.commit()
