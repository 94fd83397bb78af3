"""Run the published studies, and save, export and run any other recipe."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Response
from pydantic import Field, model_validator

from vereda.engine.recipe import MAX_STEPS, Recipe
from vereda.errors import LimitExceeded
from vereda.workflows.templates import templates
from vereda.workflows.templates.saved import portable, slots_of, with_changes
from vereda.workflows.templates.slots import MAX_IN_SLOT, input_names
from vereda_server.access import Editing, Reading
from vereda_server.bindings import Binding, freeze, make_plan
from vereda_server.downloads import attachment, file_stem
from vereda_server.fields import Id, Incoming, Name
from vereda_server.jobs.requests import RunPlan
from vereda_server.jobs.schemas import Job, start
from vereda_server.models import Result, SavedTemplate
from vereda_server.paging import Page, whole_page
from vereda_server.plans import Plan
from vereda_server.templates import Template, given, saved_template, show_templates

router = APIRouter(prefix="/projects/{project_id}/templates", tags=["Templates"])
MAX_SAVED = 200


class TemplateChange(Incoming):
    title: Name


class NewTemplate(TemplateChange):
    result_id: Id | None = Field(default=None, description="Save this result's recipe.")
    recipe: Recipe | None = Field(default=None, description="Or import an exported file's.")

    @model_validator(mode="after")
    def _one(self) -> Self:
        if (self.result_id is None) == (self.recipe is None):
            raise ValueError("give either result_id or recipe")
        return self


class TemplateRun(Incoming):
    inputs: dict[str, Annotated[list[Binding], Field(max_length=MAX_IN_SLOT)]] = Field(
        max_length=MAX_STEPS, description="What is in each slot."
    )
    params: dict[str, Any] = Field(
        default_factory=dict, description="Those to change. For a saved template, by step."
    )
    name: Name | None = None


@router.get("")
def list_templates(access: Reading) -> Page[Template]:
    """The studies, then the project's own. They all come on one page."""
    saved = access.session.scalars(access.all(SavedTemplate).order_by(SavedTemplate.id)).all()
    return whole_page(show_templates(access, saved, studies=True))


@router.post("", status_code=201)
def save_template(body: NewTemplate, access: Editing) -> Template:
    if len(access.session.scalars(access.all(SavedTemplate)).all()) >= MAX_SAVED:
        raise LimitExceeded(f"A project may keep {MAX_SAVED} templates. Delete some.")
    if (recipe := body.recipe) is None:
        plan = Plan.model_validate(access.get(Result, body.result_id or 0).plan)
        recipe = portable(plan.recipe, plan.keys)
    recipe.input_kinds()
    row = SavedTemplate(
        project_id=access.project.id, name=body.title, recipe=recipe.model_dump(mode="json")
    )
    access.session.add(row)
    access.session.commit()
    return show_templates(access, [row], studies=False)[0]


@router.patch("/{template}")
def rename_template(template: str, body: TemplateChange, access: Editing) -> Template:
    row = saved_template(access, template)
    row.name = body.title
    access.session.commit()
    return show_templates(access, [row], studies=False)[0]


@router.delete("/{template}", status_code=204)
def delete_template(template: str, access: Editing) -> None:
    """What it has made stays."""
    access.session.delete(saved_template(access, template))
    access.session.commit()


@router.get("/{template}/download", response_class=Response)
def export_template(template: str, access: Reading) -> Response:
    """A saved template as a recipe file, for another project or for `vereda run`."""
    row = saved_template(access, template)
    text = Recipe.model_validate(row.recipe).model_dump_json(indent=1)
    return attachment(text.encode(), f"{file_stem(row.name)}.json", "application/json")


@router.post("/{template}/runs", status_code=202)
def run_template(template: str, body: TemplateRun, access: Editing) -> Job:
    """A study's results are its main maps and its closing table, which says what was left out."""
    if template in templates():
        study = templates()[template].with_params(body.params)
        known = {slot: [given(access, one) for one in some] for slot, some in body.inputs.items()}
        workflow, name = study.build(known), body.name or study.title
        inputs = {n: freeze(access, one) for n, one in workflow.bind(body.inputs).items()}
        closing = workflow.recipe.outputs[0]
        titles = {step: f"{title} ({name})"[:200] for step, title in workflow.titles.items()}
        request = RunPlan(
            plan=make_plan(workflow.recipe, inputs),
            titles=titles | {closing: name},
            closing=closing,
            notes=list(workflow.notes),
        )
        return start(access, request, name)
    row = saved_template(access, template)
    recipe = with_changes(Recipe.model_validate(row.recipe), body.params)
    slots = input_names(slots_of(recipe), body.inputs)
    inputs = {slot: freeze(access, body.inputs[slot][0]) for slot in slots}
    return start(access, RunPlan(plan=make_plan(recipe, inputs)), body.name or row.name)
