"""The hierarchical procedure: a list of steps, and the ordinary recipe that it stands for."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from vereda.classify.cluster_labels import Labelling
from vereda.classify.cluster_rounds import Round
from vereda.classify.hand_edits import HandEdits
from vereda.classify.rule_tree import Tree, TreeRule
from vereda.classify.threshold import Measure, Range
from vereda.engine.bands import Frozen
from vereda.engine.recipe import Name, Recipe, Step
from vereda.errors import InvalidRecipe

MAX_PROCEDURE_STEPS = 40
SCENE = "scene"
View = Literal["map", "clusters", "values"]


class ThresholdStep(Range):
    kind: Literal["threshold"]
    layer: Name = Field(default=SCENE, description="The input that it reads.")


class ClusterStep(Round, Labelling):
    kind: Literal["cluster"]
    layer: Name = Field(default=SCENE, description="The input that it reads.")
    purity: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="If given, the input `samples` labels the clusters, with this purity.",
    )


class RulesStep(Tree):
    kind: Literal["rules"]
    layers: tuple[Name, ...] = Field(
        default=(SCENE,), min_length=1, max_length=50, description="The inputs that it reads."
    )


class EditStep(HandEdits):
    kind: Literal["edit"]


ProcedureStep = Annotated[
    ThresholdStep | ClusterStep | RulesStep | EditStep, Field(discriminator="kind")
]


class Procedure(Frozen):
    """In its recipe, `step3` is the working map after step 3, and `labels3` its clusters."""

    steps: tuple[ProcedureStep, ...] = Field(default=(), max_length=MAX_PROCEDURE_STEPS)

    def recipe(self, **finish: Any) -> Recipe:
        """Makes `map` and `areas` from `scene` and the layers. `finish` is for finish_map."""
        last = f"step{len(self.steps)}"
        return Recipe(
            steps=(
                *self.recipe_steps(),
                Step(id="map", op="finish_map", inputs={"map": last}, params=finish),
                Step(id="areas", op="areas", inputs={"map": "map"}),
            ),
            outputs=("map", "areas"),
        )

    def view(self, show: View, **finish: Any) -> Recipe:
        """What an analyst looks at: a layer, then a table about it.

        That is the map so far and its areas, the last step's clusters and their labels, or the
        values that the last step thresholds and their histogram.
        """
        count = len(self.steps)
        last, before = self.steps[-1] if count else None, f"step{count - 1}"
        if show == "map":
            working: dict[str, Any] = {"map": f"step{count}"}
            layer = Step(
                id="layer", op="finish_map", inputs=working, params=finish | {"rest": None}
            )
            table = Step(id="table", op="quick_areas", inputs=working)
        elif show == "clusters" and isinstance(last, ClusterStep):
            inputs: dict[str, Any] = {"map": before, "image": last.layer}
            inputs["clusters"] = f"labels{count}"
            layer = Step(id="layer", op="cluster_numbers", inputs=inputs)
            table = Step(id="table", op="label_clusters", inputs={"clusters": f"labels{count}"})
        elif show == "values" and isinstance(last, ThresholdStep):
            measure = last.model_dump(include=set(Measure.model_fields))
            inputs = {"map": before, "image": last.layer}
            layer = Step(id="layer", op="open_values", inputs=inputs, params=measure)
            table = Step(id="table", op="histogram", inputs={"image": "layer"})
        else:
            kind = "cluster" if show == "clusters" else "threshold"
            raise InvalidRecipe(f"To show {show}, end the steps with one of the kind '{kind}'.")
        return Recipe(steps=(*self.recipe_steps(), layer, table), outputs=("layer", "table"))

    def recipe_steps(self) -> list[Step]:
        made = [Step(id="step0", op="start_map", inputs={"image": SCENE})]
        for number, step in enumerate(self.steps, 1):
            made += _operations(step, number)
        return made

    def relabelled(self, rename: Callable[[str], str]) -> "Procedure":
        """The same steps with each class's name passed through `rename`."""
        return Procedure(steps=tuple(_relabelled(step, rename) for step in self.steps))

    def labels(self) -> set[str]:
        """The names of the classes that the steps assign."""
        found = set[str]()

        def note(name: str) -> str:
            found.add(name)
            return name

        self.relabelled(note)
        return found

    def for_another_date(self, keep_edits: bool = False) -> "Procedure":
        """Hand edits tell what lay on the ground on one date, so by default they stay behind."""
        return Procedure(steps=tuple(s for s in self.steps if keep_edits or s.kind != "edit"))


def _operations(step: ProcedureStep, number: int) -> Sequence[Step]:
    def call(name: str, op: str, fields: type[Frozen] = Frozen, **inputs: Any) -> Step:
        params = step.model_dump(mode="json", include=set(fields.model_fields))
        return Step(id=f"{name}{number}", op=op, inputs=inputs, params=params)

    before = f"step{number - 1}"
    if isinstance(step, ThresholdStep):
        return [call("step", "threshold", Range, map=before, image=step.layer)]
    if isinstance(step, RulesStep):
        return [call("step", "rule_tree", Tree, map=before, images=list(step.layers))]
    if isinstance(step, EditStep):
        return [call("step", "edit_map", HandEdits, map=before)]
    found, labelled = f"clusters{number}", f"labels{number}"
    if step.purity is None:
        label = call("labels", "label_clusters", Labelling, clusters=found)
    else:
        label = Step(
            id=labelled,
            op="label_clusters_by_samples",
            inputs={"map": before, "image": step.layer, "clusters": found, "samples": "samples"},
            params={"purity": step.purity},
        )
    return [
        call("clusters", "find_clusters", Round, map=before, image=step.layer),
        label,
        call("step", "assign_clusters", map=before, image=step.layer, clusters=labelled),
    ]


def _relabelled(step: ProcedureStep, rename: Callable[[str], str]) -> ProcedureStep:
    def branch(node: TreeRule | str | None) -> TreeRule | str | None:
        if isinstance(node, TreeRule):
            return node.model_copy(update={"yes": branch(node.yes), "no": branch(node.no)})
        return node and rename(node)

    if isinstance(step, ThresholdStep):
        return step.model_copy(update={"label": rename(step.label)})
    if isinstance(step, RulesStep):
        return step.model_copy(update={"tree": branch(step.tree)})
    if isinstance(step, EditStep):
        edits = tuple(edit.model_copy(update={"label": rename(edit.label)}) for edit in step.edits)
        return step.model_copy(update={"edits": edits})
    if step.signatures is None:
        return step
    labels = [label and rename(label) for label in step.signatures.labels]
    return step.model_copy(update={"signatures": step.signatures.called(labels)})
