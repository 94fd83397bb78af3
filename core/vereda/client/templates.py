"""Run the published studies and saved recipes, and ask how a result was made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from vereda.client.comparisons import ComparisonResult
from vereda.client.connection import Fetched
from vereda.client.recipes import Input, Recipes, binding
from vereda.client.results import Result
from vereda.errors import InvalidRecipe, listing


class Template(Fetched):
    name: str
    title: str
    summary: str
    slots: dict[str, dict[str, Any]]
    parameters: dict[str, Any]
    recipe: dict[str, Any] | None
    guesses: dict[str, list[dict[str, Any]]]

    def run(
        self,
        inputs: Mapping[str, Input | Sequence[Input] | None] | None = None,
        name: str | None = None,
        **params: Any,
    ) -> dict[str, Result]:
        """Run it and wait. Returns the results by step; a study's table is `"comparison"`.

        A slot that is not named takes its guess, and `None` leaves it empty. A saved template's
        parameters go by step: `run(model={"trees": 200})`.
        """
        filled = dict(self.guesses)
        for slot, given in (inputs or {}).items():
            some = given if isinstance(given, Sequence) else [] if given is None else [given]
            filled[slot] = [binding(one) for one in some]
        body = {"inputs": filled, "params": params, "name": name}
        results = {}
        for made in self._api.run(f"templates/{self.name}/runs", body)["results"]:
            compares = (made["table"] or {}).get("type") == "comparison"
            results[made["step"]] = (ComparisonResult if compares else Result).at(self._api, made)
        return results

    def export(self, path: str | Path) -> Path:
        """Write a saved template as a recipe, for `import_template` or `vereda run`."""
        return self._api.download(f"templates/{self.name}/download", Path(path))

    def delete(self) -> None:
        self._api.send("DELETE", f"templates/{self.name}")

    def __repr__(self) -> str:
        return f"<Template {self.name}: {self.title}>"

    __str__ = __repr__


class Templates(Recipes):
    def templates(self) -> list[Template]:
        """The published studies, then those saved in this project."""
        return [Template.at(self._api, found) for found in self._api.items("templates")]

    def template(self, name: str) -> Template:
        """The template with this name, or the newest with this title."""
        known = self.templates()
        for template in reversed(known):
            if name in (template.name, template.title):
                return template
        names = listing((one.title if one.recipe else one.name for one in known), 20)
        raise InvalidRecipe(f"There is no template '{name}'. They are {names}.")

    def save_template(self, result: Result, title: str | None = None) -> Template:
        """Keep a result's whole recipe, to run on other scenes."""
        return self._added({"result_id": result.id, "title": title or result.name})

    def import_template(self, path: str | Path, title: str | None = None) -> Template:
        from vereda.formats.recipe_files import read_recipe

        recipe = read_recipe(Path(path)).model_dump(mode="json")
        return self._added({"recipe": recipe, "title": title or Path(path).stem})

    def lineage(self, result: Result) -> dict[str, list[dict[str, Any]]]:
        """Its `roots`, the scenes and samples, and its `steps` with their parameters."""
        found: dict[str, list[dict[str, Any]]] = self._api.get(f"results/{result.id}/lineage")
        return found

    def _added(self, body: dict[str, Any]) -> Template:
        return Template.at(self._api, self._api.send("POST", "templates", body))
