from typing import ClassVar

from pydantic import Field

from vereda.engine import BandRef
from vereda.features.cooccurrence import MAX_WINDOW, Measure
from vereda.features.parameters import Odd
from vereda.fusion.methods import Method as Fusion
from vereda.workflows.objects import object_steps
from vereda.workflows.templates import TEST, TRAINING, Draft, Slot, Template
from vereda.workflows.templates.bands import band_numbers, classified


class UrbanRural(Template):
    """Map a fine image four ways: by pixel, with textures, by ECHO and by segment.

    All four use maximum likelihood and the same training samples. Sub-classes, such as kinds of
    roof, are trained apart, then mapped and assessed as their parent class.
    """

    name = "urban-rural"
    title = "Urban-rural frontier"
    study = "Lu, Hetrick and Moran 2010, Photogrammetric Engineering & Remote Sensing"
    slots: ClassVar = {
        "scene": Slot(kind="image", title="Multispectral scene", suits="optical"),
        "pan": Slot(
            kind="image",
            title="Panchromatic band",
            description="Leave it out if the scene is already sharpened.",
            optional=True,
            suits="pan",
        ),
        "training": TRAINING,
        "test": TEST,
    }

    bands: tuple[BandRef, ...] = Field(
        default=("green", "red", "nir"),
        max_length=300,
        description="The study dropped blue, which followed green. None means the reflective.",
    )
    fusion: Fusion = Field(default="wavelet", description="How the pan band is merged in.")
    texture_band: BandRef = Field(default="red", description="The band whose texture is added.")
    texture_measures: tuple[Measure, ...] = Field(
        default=("mean", "dissimilarity"), min_length=1, max_length=8, description="GLCM measures."
    )
    texture_window: Odd = Field(
        default=9, ge=3, le=MAX_WINDOW, description="In pixels; odd. Larger ones widen roads."
    )
    edge_threshold: float | None = Field(
        default=50,
        ge=0,
        description="The step between pixels that parts two segments. The study's suits "
        "QuickBird's numbers; leave it empty to suit the image.",
    )
    min_difference: float | None = Field(
        default=30,
        ge=0,
        description="Neighbours that differ by less are merged. Leave it empty to suit the image.",
    )
    min_pixels: int = Field(default=10, ge=1, le=10**6, description="The smallest segment.")
    echo_cell: int = Field(default=2, ge=2, le=16, title="ECHO cell", description="In pixels.")
    echo_threshold: float = Field(
        default=2, ge=0, le=1000, title="ECHO threshold", description="Higher makes larger fields."
    )
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def write(self, draft: Draft) -> str:
        kept = band_numbers(draft, "scene", self.bands)
        (textured,) = band_numbers(draft, "scene", [self.texture_band])
        source = "scene"
        if draft.inputs["pan"]:
            fused = sorted({*band_numbers(draft, "scene"), *kept, textured})
            fusing = {"method": self.fusion, "bands": fused}
            source = draft.add("fused", "fuse", fusing, image="scene", sharp="pan")
            kept, textured = [fused.index(n) + 1 for n in kept], fused.index(textured) + 1
        else:
            draft.notes.append("Left out, for want of a pan band: the fusion.")
        image = draft.add("bands", "select_bands", {"bands": kept}, image=source)

        measuring = {
            "band": textured,
            "measures": self.texture_measures,
            "window": self.texture_window,
        }
        textures = draft.add("textures", "glcm", measuring, image=source)
        stacked = draft.add("textured", "stack", images=[image, textures])
        with_textures = classified(draft, "textured", stacked, seed=self.seed)

        by_pixel = classified(draft, "pixels", image, seed=self.seed)
        growing = {"cell": self.echo_cell, "threshold": self.echo_threshold}
        echo = draft.add("echo.map", "echo", growing, image=image, model="pixels.model")

        dividing = {
            "method": "edge",
            "edge_threshold": self.edge_threshold,
            "scale": self.min_difference,
            "min_pixels": self.min_pixels,
        }
        segments = draft.add("segments", "segment", dividing, image=image)
        draft.extend(
            object_steps(
                "means",
                "mlc",
                {"seed": self.seed},
                image=image,
                segments=segments,
                samples="training",
                prefix="segments.",
            )
        )
        for class_map, title in (
            (by_pixel, "Maximum likelihood"),
            (with_textures, "With textures"),
            (echo, "ECHO"),
            ("segments.map", "Segment means"),
        ):
            draft.enter(class_map, "Fused bands" if draft.inputs["pan"] else "Bands", title)
            draft.show(class_map, title)
        return draft.comparison(seed=self.seed)
