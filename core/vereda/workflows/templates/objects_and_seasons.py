import datetime
from typing import Annotated, ClassVar

from pydantic import Field, StringConstraints

from vereda.engine import BandRef
from vereda.errors import UnsuitableInput
from vereda.features.series import MAX_DATES, Dates
from vereda.workflows.templates import TEST, TRAINING, Draft, Slot, Template
from vereda.workflows.templates.bands import band_numbers, classified, roles_of

Layout = Annotated[str, StringConstraints(pattern=r"^\d{1,3}(-\d{1,3}){0,4}$")]
_ATTRIBUTES = ("mean", "brightness", "max_diff", "ndvi", "ratio", "max_pixel_diff", "std")
# Wider buffers leave few dates clear enough to pick, and an object's mean bears a thin fringe.
_NARROW_BUFFERS = {"cloud_buffer_m": 30, "shadow_buffer_m": 30}
_FOR_CLOUDS = {"blue", "green", "red", "nir", "swir1", "swir2"}


class ObjectsAndSeasons(Template):
    """Classify objects with neural networks, from one fine scene and the NDVI of four seasons.

    The classes' time signatures pick the four dates. Ten networks learn from one row of attributes
    for each object. The table also shows the first network without the seasons, and by pixel.
    """

    name = "objects-and-seasons"
    title = "Objects and seasons"
    study = "Silva et al. 2014, Cerne"
    slots: ClassVar = {
        "scene": Slot(kind="image", title="Scene to segment", suits="optical"),
        "series": Slot(
            kind="image",
            title="Dates through a year",
            description="Scenes with red and near infrared, or a stack of NDVI.",
            many=True,
            optional=True,
            suits="dates",
        ),
        "masks": Slot(
            kind="image",
            title="Their cloud masks",
            description="Not needed for scenes with a quality band or in reflectance.",
            many=True,
            optional=True,
        ),
        "training": TRAINING,
        "test": TEST,
    }

    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=300, description="None means all the reflective bands."
    )
    scale: float | None = Field(
        default=350,
        ge=0,
        description="Larger gives larger objects. The study's suits 16-bit RapidEye at 5 m; leave "
        "it empty to suit the image.",
    )
    shape: float = Field(
        default=0.4, ge=0, le=0.9, description="The weight of shape against colour."
    )
    compactness: float = Field(
        default=0.4, ge=0, le=1, description="Compact against smooth outlines."
    )
    detail_bands: tuple[BandRef, ...] = Field(
        default=(),
        max_length=300,
        description="Those that get ratio, largest pixel difference and deviation. None means "
        "near infrared and red edge, or red if there is no red edge.",
    )
    dates: Dates = Field(
        default=(), max_length=MAX_DATES, description="Only for a series that has none of its own."
    )
    start: datetime.date | None = Field(default=None, description="Pick no earlier date.")
    end: datetime.date | None = Field(default=None, description="Pick no later date.")
    find_clouds: bool = Field(
        default=True, description="In dates that have neither a mask nor a quality band."
    )
    align: bool = Field(
        default=False, description="Register each date to the scene, by automatic control points."
    )
    networks: tuple[Layout, ...] = Field(
        default=(
            "18", "9", "36", "9-9", "18-9", "18-18", "36-18", "18-18-9", "18-18-18", "36-18-9",
        ),
        min_length=1,
        max_length=20,
        description="The units in each one's hidden layers. The first makes the main map.",
    )  # fmt: skip
    learning_rate: float = Field(default=0.01, gt=0, le=10, description="The size of each step.")
    momentum: float = Field(
        default=0.1, ge=0, lt=1, description="The share of the last step that is repeated."
    )
    max_epochs: int = Field(default=10_000, ge=1, le=100_000, description="The most passes.")
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def write(self, draft: Draft) -> str:
        kept = band_numbers(draft, "scene", self.bands)
        image = draft.add("bands", "select_bands", {"bands": kept}, image="scene")
        dividing = {"scale": self.scale, "shape": self.shape, "compactness": self.compactness}
        draft.add("segments", "segment", dividing, image=image)

        rows = draft.add("rows", "object_samples", samples="training", segments="segments")
        describing = {"attributes": _ATTRIBUTES, "detail_bands": self._detailed(draft, kept)}

        def table(name: str, *layers: str) -> str:
            sources = {"image": image, "segments": "segments", "layers": list(layers)}
            return draft.add(name, "object_attributes", describing, **sources)

        def network(name: str, layout: str, attributes: str, features: str) -> str:
            learning = self._learning(layout) | {"skip_empty_classes": True}
            model = draft.add(f"{name}.model", "mlp", learning, image=attributes, samples=rows)
            sources = {"image": attributes, "segments": "segments", "model": model}
            class_map = draft.add(f"{name}.map", "classify_objects", **sources)
            draft.enter(class_map, features, f"Network {layout}")
            return class_map

        first, *others = dict.fromkeys(self.networks)
        by_pixel = classified(draft, "pixels", image, "mlp", **self._learning(first))
        draft.enter(by_pixel, "Pixels", f"Network {first}")
        attributes, features = table("attributes"), "Objects"
        if draft.inputs["series"]:
            draft.show(network("plain", first, attributes, features), "Objects without seasons")
            attributes, features = table("seasonal", self._seasons(draft)), "Objects with seasons"
        else:
            draft.notes.append("Left out, for want of other dates: the seasons' NDVI.")
        draft.show(network("network1", first, attributes, features), features)
        for number, layout in enumerate(others, 2):
            network(f"network{number}", layout, attributes, features)
        # A test pixel inside a training object would only show what the network remembers.
        taught = draft.add("taught", "object_outlines", samples="training", segments="segments")
        return draft.comparison(seed=self.seed, also_trained=[taught])

    def _seasons(self, draft: Draft) -> str:
        images = [self._cleared(draft, name) for name in draft.inputs["series"]]
        stack = draft.add(
            "stack",
            "time_series",
            {"dates": self.dates},
            images=images,
            masks=draft.inputs["masks"],
        )
        period = {"start": self.start, "end": self.end}
        table = draft.add("signatures", "time_signatures", period, image=stack, samples="training")
        draft.show(table, "Time signatures")
        return draft.add("seasons", "suggested_dates", image=stack, signatures=table)

    def _cleared(self, draft: Draft, name: str) -> str:
        given, image = draft.given[name], name
        if self.find_clouds and not draft.inputs["masks"] and not any(b.flags for b in given.bands):
            physical = any(b.calibration or "reflectance" in (b.units or "") for b in given.bands)
            if physical and roles_of(given.bands) >= _FOR_CLOUDS:
                clouds = draft.add(f"{name}.clouds", "detect_clouds", _NARROW_BUFFERS, image=name)
                image = draft.add(f"{name}.clear", "mask", image=name, mask=clouds)
            else:
                draft.notes.append(f"Any clouds stay in {given.title or name}, which has no mask.")
        if self.align:
            image = draft.add(f"{name}.registered", "register", image=image, reference="scene")
        return image

    def _learning(self, layout: str) -> dict[str, object]:
        shared = self.model_dump(include={"learning_rate", "momentum", "max_epochs", "seed"})
        return shared | {"hidden": [int(units) for units in layout.split("-")]}

    def _detailed(self, draft: Draft, kept: list[int]) -> list[int]:
        """The detail bands' numbers among the kept bands."""
        roles = {draft.given["scene"].bands[number - 1].role for number in kept}
        usual = ["rededge" if "rededge" in roles else "red", "nir"]
        detailed = band_numbers(draft, "scene", self.detail_bands or usual)
        if not {*detailed, *band_numbers(draft, "scene", ["red", "nir"])} <= set(kept):
            raise UnsuitableInput("Add red, near infrared and the detail bands to the bands.")
        return [kept.index(number) + 1 for number in detailed]
