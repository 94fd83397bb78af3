"""Mapping without training samples."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from vereda.client.connection import Resource
from vereda.client.recipes import Input, Recipes, binding
from vereda.client.results import Result, results_of
from vereda.errors import UnsuitableInput, listing

if TYPE_CHECKING:
    from vereda.classify.cluster_rounds import Clusters
    from vereda.classify.transitions import Corrections


class Procedure(Resource):
    """A hierarchical procedure. Each change is saved at once, and the browser shows it."""

    inputs: dict[str, Any]
    steps: list[dict[str, Any]]
    notes: list[str]
    revision: int

    def threshold(self, formula: str, **options: Any) -> Self:
        """The options are `low`, `high`, `label`, `among` and `layer`."""
        return self._add(kind="threshold", formula=formula, **options)

    def rules(self, tree: Mapping[str, Any], **options: Any) -> Self:
        """A tree is `{"test": formula, "yes": ..., "no": ...}`, each a class, a tree or None."""
        return self._add(kind="rules", tree=tree, **options)

    def cluster(self, clusters: int = 50, **options: Any) -> "Clusters":
        """Cluster what is left, or `among="selected"` or `"mixed"`. Then `label` the clusters."""
        self._add(kind="cluster", clusters=clusters, **options)
        return self.clusters()

    def clusters(self, step: int | None = None) -> "Clusters":
        """The signatures and labels of a step, from 1, or of the last."""
        from vereda.classify.cluster_rounds import Clusters

        return Clusters.model_validate(self._view("clusters", step)[1].table)

    def label(self, labels: Mapping[int, str | None], step: int | None = None) -> Self:
        """Give clusters, by number, a class or "(mixed)". It also confirms the other labels."""
        found = self.clusters(step).signatures
        known = dict(enumerate(found.labels, 1))
        if unknown := labels.keys() - known.keys():
            raise UnsuitableInput(
                f"There is no cluster {listing(unknown)}. They run from 1 to {len(known)}."
            )
        named = found.called(list({**known, **labels}.values())).model_dump(exclude={"unchecked"})
        steps, place = list(self.steps), (step or len(self.steps)) - 1
        steps[place] = steps[place] | {"signatures": named, "purity": None}
        return self.save(steps=steps)

    def edit(self, geometry: Any, label: str) -> Self:
        """Paint a polygon in longitude and latitude, whatever class was there."""
        edits = [{"geometry": binding(geometry)["geometry"], "label": label}]
        if self.steps and self.steps[-1]["kind"] == "edit":
            edits = self.steps[-1]["edits"] + edits
            return self.save(steps=[*self.steps[:-1], {"kind": "edit", "edits": edits}])
        return self._add(kind="edit", edits=edits)

    def undo(self) -> Self:
        """Remove the last step."""
        return self.save(steps=self.steps[:-1])

    def preview(self, show: str = "map", step: int | None = None) -> Result:
        """A live layer of the "map" so far, or of a step's "clusters" or thresholded "values"."""
        return self._view(show, step)[0]

    def unassigned(self) -> float:
        """The share of the scene that has no class yet."""
        from vereda.classify.working_map import OPEN

        areas = self._view("map", None)[1].table or {}
        return float(sum(one["share"] for one in areas["classes"] if one["name"] in OPEN))

    def finish(self, **options: Any) -> Result:
        """Make the class map. The options are `name`, and `rest` for what is still unassigned."""
        return results_of(self._api, f"procedures/{self.id}/maps", options)[0]

    def replay(self, scene: Input, keep_edits: bool = False, **layers: Input) -> "Procedure":
        """A copy on another scene and its layers. Check its labels and thresholds."""
        name = f"{self.name[:90]} on {getattr(scene, 'name', '')[:90]}"
        body = {"name": name, "inputs": _inputs(scene, layers), "keep_edits": keep_edits}
        return self.at(self._api, self._api.send("POST", f"procedures/{self.id}/replays", body))

    def recipe(self) -> dict[str, Any]:
        return dict(self._api.get(f"procedures/{self.id}/recipe"))

    def save(self, **changes: Any) -> Self:
        """Change `name`, `steps`, `inputs` or `notes`."""
        body = changes | {"revision": self.revision}
        saved = self._api.send("PATCH", f"procedures/{self.id}", body)
        for name in type(self).model_fields:
            setattr(self, name, saved[name])
        return self

    def delete(self) -> None:
        self._api.send("DELETE", f"procedures/{self.id}")

    def _add(self, **step: Any) -> Self:
        return self.save(steps=[*self.steps, step])

    def _view(self, show: str, step: int | None) -> list[Result]:
        if step is not None and not 1 <= step <= len(self.steps):
            raise UnsuitableInput(f"There is no step {step}. They run from 1 to {len(self.steps)}.")
        body = {"inputs": self.inputs, "steps": self.steps[:step], "show": show}
        return results_of(self._api, "procedure-previews", body)


class GuidedMapping(Recipes):
    def start_procedure(self, scene: Input, name: str = "Guided map", **layers: Input) -> Procedure:
        """Steps read the scene, or the one of `layers` that they name."""
        body = {"name": name, "inputs": _inputs(scene, layers)}
        return Procedure.at(self._api, self._api.send("POST", "procedures", body))

    def procedures(self) -> list[Procedure]:
        return [Procedure.at(self._api, found) for found in self._api.items("procedures")]

    def correct_transitions(
        self, maps: Sequence[Result], rules: Sequence[Mapping[str, str]] | None = None
    ) -> tuple[list[Result], "Corrections"]:
        """The corrected maps, and the pixels that each rule changed.

        A rule has the keys `earlier`, `later`, `change` ("earlier" or "later") and `to`.
        """
        from vereda.classify.transitions import Corrections

        inputs = {f"date{number}": one for number, one in enumerate(maps, 1)}

        def run(name: str, op: str, *more: dict[str, Any], **params: Any) -> Result:
            first = {"id": op, "op": op, "inputs": {"maps": list(inputs)}}
            steps = [first | {"params": {"rules": rules, **params}}, *more]
            recipe = {"steps": steps, "outputs": [step["id"] for step in steps]}
            return self.run(recipe, inputs, name)[op]

        counts = run("Pixels changed by each rule", "count_corrections")
        areas = {"id": "areas", "op": "areas", "inputs": {"map": "correct_transitions"}}
        corrected = [
            run(f"{one.name[:180]}, corrected", "correct_transitions", areas, which=number)
            for number, one in enumerate(maps, 1)
        ]
        return corrected, Corrections.model_validate(counts.table)


def _inputs(scene: Input, layers: Mapping[str, Input]) -> dict[str, Any]:
    return {name: binding(given) for name, given in {"scene": scene, **layers}.items()}
