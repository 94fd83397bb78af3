from typing import Any, ClassVar, Literal

from pydantic import Field

from vereda.classify.training import Balance
from vereda.errors import InvalidRecipe, counted
from vereda.workflows.templates import TEST, TRAINING, Draft, Slot, Template

Method = Literal["forest", "mlc", "svm", "knn", "tree"]
_MOST_DATES = 80  # each takes six of a recipe's steps


class CloudyScenes(Template):
    """Make one map from many cloudy scenes, each with its own classifier and one vote.

    A scene learns from the training samples that it shows clear, and votes only where it is
    clear. The tables show how accuracy and coverage grow with the number of scenes, and what other
    classifiers, shadow masking, balancing and distances change.
    """

    name = "cloudy-scenes"
    title = "Many cloudy scenes, one map"
    study = "Knudby et al. 2014, Int. Journal of Applied Earth Observation and Geoinformation"
    slots: ClassVar = {
        "scenes": Slot(
            kind="image",
            title="Scenes",
            description="Two or more, or one stack of dates, from a time of little change.",
            many=True,
            suits="dates",
        ),
        "masks": Slot(
            kind="image",
            title="Their cloud masks",
            description="In the same order. Not needed with a quality band, or for reflectance.",
            many=True,
            optional=True,
        ),
        "shapes": Slot(
            kind="shapes",
            title="Shapes to measure distance to",
            description="Such as a reef edge or a road.",
            optional=True,
        ),
        "training": TRAINING,
        "test": TEST,
    }

    method: Method = Field(default="forest", description="The classifier that makes the map.")
    trees: int = Field(default=500, ge=1, le=2000, description="In each scene's forest.")
    balance: Balance = Field(
        default="oversample", description="How classes are made to count alike."
    )
    classifiers: tuple[Method, ...] = Field(
        default=("forest", "mlc", "svm", "knn"), max_length=5, description="Those to compare."
    )
    effects: bool = Field(
        default=True,
        description="Measure what shadow masking, balancing and distances do. Each trains every "
        "scene again.",
    )
    cloud_tests: Literal["fmask", "acca", "none"] = Field(
        default="fmask", description="For scenes with no mask or quality band."
    )
    reflectance_scale: float = Field(
        default=1, gt=0, description="For the cloud tests: 0.0001 for reflectance x 10,000."
    )
    cloud_buffer_m: float = Field(
        default=150, title="Cloud buffer (m)", ge=0, le=2000, description="Widens detected cloud."
    )
    shadow_buffer_m: float = Field(
        default=300, title="Shadow buffer (m)", ge=0, le=2000, description="Widens its shadow."
    )
    mask_shadows: bool = Field(default=True, description="Treat cloud shadow as a gap.")
    distances: bool = Field(
        default=True, description="Add the distance to the shore and to shapes."
    )
    bottom_class: str | None = Field(
        default=None,
        max_length=200,
        description="A class of sea floor sampled at varying depths, for depth-invariant indices.",
    )
    deep_class: str | None = Field(
        default=None, max_length=200, description="A class of optically deep water, for the same."
    )
    exposed: tuple[str, ...] = Field(
        default=(),
        max_length=1000,
        description="For tidal mismatch: the classes that lie above water.",
    )
    submerged: tuple[str, ...] = Field(
        default=(),
        max_length=1000,
        description="For tidal mismatch: the classes that lie under water.",
    )
    bands_per_date: int | None = Field(
        default=None, ge=1, le=300, description="For one stack whose bands carry no dates."
    )
    subsets: int = Field(default=100, ge=1, le=1000, description="For each point of the curve.")
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def write(self, draft: Draft) -> str:
        images = self._features(draft, *self._dates(draft))
        training = self._some("mask_shadows", "exposed", "submerged")
        training["method"] = self._classifier(self.method)
        models = [
            draft.add(
                f"model{n}", "scene_model", training | {"number": n}, image=image, sites="training"
            )
            for n, image in enumerate(images, 1)
        ]

        def show(step_id: str, title: str, op: str, params: dict[str, Any], **inputs: Any) -> None:
            draft.show(draft.add(step_id, op, params, **inputs), title)

        voters = {"images": images, "models": models}
        judged = voters | {"samples": "training", "reference": "test"}
        show("map", "Ensemble map", "vote_scenes", self._some("mask_shadows"), **voters)
        show("votes", "Number of votes", "select_bands", {"bands": [2]}, image="map")
        show("agreement", "Agreement", "select_bands", {"bands": [3]}, image="map")
        testing = {"map": "map", "reference": "test", "training": ["training"]}
        show("accuracy", "Accuracy", "assess", self._some("seed"), **testing)
        drawing = self._some("mask_shadows", "subsets", "seed")
        show("curve", "Accuracy against scenes", "scene_curve", drawing, **judged)
        if self.exposed or self.submerged:
            show("tides", "Tidal mismatch", "tidal_mismatch", training, **judged)
        if self.effects:
            show("effects", "Effect of each step", "scene_trials", training, **judged)
        rivals = [
            self._classifier(op) for op in dict.fromkeys(self.classifiers) if op != self.method
        ]
        contest = training | {"rivals": rivals, "effects": False}
        return draft.add("comparison", "scene_trials", contest, **judged)

    def _dates(self, draft: Draft) -> tuple[list[str], list[str]]:
        """The scenes and their masks, with a stack taken apart."""
        scenes, masks = draft.inputs["scenes"], draft.inputs["masks"]
        if len(scenes) == 1:
            bands, dates = draft.given[scenes[0]].bands, dict[object, list[int]]()
            if len(bands) % (size := self.bands_per_date or 1):
                raise InvalidRecipe(f"The stack's {len(bands)} bands are not {size} for each date.")
            for n, band in enumerate(bands):
                dates.setdefault(n // size if self.bands_per_date else band.date, []).append(n + 1)
            if not 2 <= len(dates) <= _MOST_DATES:
                raise InvalidRecipe(
                    f"A vote needs two or more scenes, or one stack of 2 to {_MOST_DATES} dates. "
                    "If its bands carry no dates, set bands_per_date."
                )
            scenes = _apart(draft, scenes[0], list(dates.values()))
        if len(masks) == 1 and len(draft.given[masks[0]].bands) == len(scenes) <= _MOST_DATES:
            masks = _apart(draft, masks[0], [[n + 1] for n in range(len(scenes))])
        if masks and len(masks) != len(scenes):
            raise InvalidRecipe(
                f"There are {len(scenes)} scenes and {counted(len(masks), 'mask')}. Give a mask "
                "for each scene, or one with a band for each, or none."
            )
        return scenes, masks

    def _features(self, draft: Draft, scenes: list[str], masks: list[str]) -> list[str]:
        detection = self._some("reflectance_scale", "cloud_buffer_m", "shadow_buffer_m")
        detection |= (
            {"detect": False} if self.cloud_tests == "none" else {"method": self.cloud_tests}
        )
        waters = []
        for n, scene in enumerate(scenes, 1):
            numbered = detection | {"number": n}
            draft.add(f"clouds{n}", "scene_clouds", numbered, image=scene, mask=masks[n - 1 : n])
            waters.append(draft.add(f"water{n}", "scene_water", image=scene, clouds=f"clouds{n}"))
        usual = [draft.add("water", "usual_water", maps=waters)] if self.distances else []
        return [
            draft.add(
                f"features{n}",
                "scene_features",
                self._some("distances", "bottom_class", "deep_class") | {"number": n},
                image=scene,
                clouds=f"clouds{n}",
                water=f"water{n}",
                usual_water=usual,
                samples=["training"] if self.bottom_class else [],
                shapes=draft.inputs["shapes"],
            )
            for n, scene in enumerate(scenes, 1)
        ]

    def _classifier(self, op: Method) -> dict[str, Any]:
        own = ("trees",) if op == "forest" else ()
        return {"op": op, "params": self._some("balance", "seed", *own)}

    def _some(self, *names: str) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(names))


def _apart(draft: Draft, stack: str, dates: list[list[int]]) -> list[str]:
    return [
        draft.add(f"{stack}.date{n}", "select_bands", {"bands": bands}, image=stack)
        for n, bands in enumerate(dates, 1)
    ]
