from typing import Any

from vereda.engine import Context
from vereda.engine.recipe import Recipe
from vereda.workflows.auto import AutoChoice
from vereda.workflows.auto_recipe import chosen_recipe, search_recipe
from vereda_server.plans import Plan
from vereda_worker.run import Run


def settle_auto(run: Run, plan: Plan, params: dict[str, Any]) -> tuple[Plan, Context, list[str]]:
    """Search first. Returns the ordinary plan that won, the job's remaining share, and notes."""
    search, share = search_recipe(plan.recipe, params), 0.5 if params.get("search", True) else 0
    choice = plan.following(search).evaluation(run.files, run.context.stage(0, share)).value("auto")
    assert isinstance(choice, AutoChoice)
    recipe = chosen_recipe(plan.recipe, choice)
    # The choice is kept as one of the map's tables.
    recipe = Recipe(steps=(*recipe.steps, search.steps[-1]), outputs=(*recipe.outputs, "auto"))
    return plan.following(recipe), run.context.stage(share, 1), choice.remarks()
