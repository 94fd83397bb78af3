"""Templates as a project sees them: the studies and its own, with a first choice of inputs."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from vereda.engine import Band
from vereda.engine.recipe import Recipe
from vereda.errors import listing
from vereda.workflows.templates import Given, Slot, TemplateInfo, templates
from vereda.workflows.templates.guesses import Candidate, guess_scenes
from vereda.workflows.templates.saved import slots_of
from vereda_server.access import Access
from vereda_server.bindings import Binding
from vereda_server.errors import NotFound
from vereda_server.models import Result, SampleSet, SavedTemplate, Scene
from vereda_server.scenes import SceneDescription


class Template(TemplateInfo):
    """A saved one has a number as its name, and takes its parameters by step."""

    recipe: Recipe | None = Field(description="Null for a study, whose steps follow its inputs.")
    guesses: dict[str, list[Binding]] = Field(description="What seems to suit each slot.")


def show_templates(access: Access, saved: Sequence[SavedTemplate], studies: bool) -> list[Template]:
    described: list[tuple[TemplateInfo, Recipe | None]] = []
    if studies:
        described += [(study.describe(), None) for study in templates().values()]
    for row in saved:
        recipe = Recipe.model_validate(row.recipe)
        described.append((_describe(row, recipe), recipe))
    scenes = [
        _candidate(row) for row in access.session.scalars(access.all(Scene).order_by(Scene.id))
    ]
    sets = access.session.scalars(access.all(SampleSet).order_by(SampleSet.id)).all()
    return [
        Template(**dict(info), recipe=recipe, guesses=_guesses(info.slots, scenes, sets))
        for info, recipe in described
    ]


def saved_template(access: Access, name: str) -> SavedTemplate:
    if not (name.isascii() and name.isdecimal() and len(name) < 10):
        raise NotFound(
            f"This project has no saved template '{name[:80]}'. Saved ones go by their numbers, "
            f"and the studies, which cannot be changed, are {listing(templates())}."
        )
    return access.get(SavedTemplate, int(name))


def given(access: Access, binding: Binding) -> Given:
    if binding.scene_id is not None:
        scene = _candidate(access.get(Scene, binding.scene_id))
        return Given(scene.name, tuple(scene.bands))
    if binding.result_id is not None:
        result = access.get(Result, binding.result_id)
        return Given(result.name, tuple(map(Band.model_validate, result.bands or ())))
    return Given()


def _describe(row: SavedTemplate, recipe: Recipe) -> TemplateInfo:
    titles = dict.fromkeys(step.operation.title for step in recipe.steps)
    return TemplateInfo(
        name=str(row.id),
        title=row.name,
        summary=" → ".join(titles),
        description="",
        study="",
        slots=slots_of(recipe),
        parameters={},
    )


def _candidate(scene: Scene) -> Candidate:
    about = SceneDescription.model_validate(scene.description)
    return Candidate(scene.id, scene.name, about.bands, about.acquisition.date)


def _guesses(
    slots: Mapping[str, Slot], scenes: Sequence[Candidate], sets: Sequence[SampleSet]
) -> dict[str, list[Binding]]:
    chosen = guess_scenes(slots, scenes)
    guesses = {name: [Binding(scene_id=n) for n in chosen.get(name, ())] for name in slots}
    for name, slot in slots.items():
        fitting = (one.id for one in sets if one.purpose == slot.suits and one.revision)
        if set_id := next(fitting, None):
            guesses[name] = [Binding(sample_set_id=set_id)]
    return guesses
