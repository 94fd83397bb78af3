"""Say when a map was made with samples that do not hold on its scene's date."""

from vereda.errors import listing
from vereda_server.plans import Plan, SamplesSource, SceneSource


def period_notes(plan: Plan) -> list[str]:
    """Each step that makes a map is checked alone, as two dates' maps each have their own samples.

    One scene within the period is enough: the others may be a series, or an older terrain model.
    """
    notes, recipe = list[str](), plan.recipe
    for step in recipe.steps:
        images = [name for port, name in step.links() if port.kind == "image"]
        if step.operation.output_kind() != "map" or not images:
            continue
        read = map(plan.sources.get, recipe.lineage(*images))
        scenes = (one for one in read if isinstance(one, SceneSource))
        dates = sorted({day for one in scenes if (day := one.description.acquisition.date)})
        for source in map(plan.sources.get, recipe.lineage(step.id)):
            if dates and isinstance(source, SamplesSource):
                notes += (
                    f"The imagery is from {listing(map(str, dates))}, and the samples of "
                    f"{period.name} hold {period}. Check that their classes are still right."
                    for period in source.periods
                    if not any(map(period.holds_on, dates))
                )
    return list(dict.fromkeys(notes))
