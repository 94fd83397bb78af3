import re
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import AfterValidator, Field

from vereda.engine import BandRef
from vereda.engine.recipe import Step
from vereda.features.cooccurrence import MEASURES
from vereda.features.parameters import Odd
from vereda.fusion.methods import Method as Fusion
from vereda.prepare.speckle import Method as SpeckleFilter
from vereda.workflows.objects import object_steps
from vereda.workflows.templates import TEST, TRAINING, Draft, Slot, Template
from vereda.workflows.templates.bands import band_numbers, classified, roles_of

Method = Literal["mlc", "tree", "artmap", "knn", "objects", "svm"]
_STAND_INS = {"hh": "vv", "hv": "vh"}


class _Texture(NamedTuple):
    band: str
    measure: str
    window: int

    @classmethod
    def read(cls, text: str) -> "_Texture":
        measures = "|".join(measure.replace("_", "[ _]") for measure in MEASURES)
        found = re.fullmatch(rf"(.+ )?({measures}) (\d+)(x\3)?", " ".join(text.lower().split()))
        if not found:
            raise ValueError("write a texture as band, measure and window: 'nir contrast 9'")
        return cls((found[1] or "").strip(), found[2].replace(" ", "_"), int(found[3]))


def _readable(text: str) -> str:
    _Texture.read(text)
    return text


Textures = tuple[Annotated[str, Field(max_length=200), AfterValidator(_readable)], ...]


class AmazonExperiments(Template):
    """Find out what textures, fusion, radar and six classifiers add to an optical scene.

    Maximum likelihood maps the bands alone, with textures, and fused with a panchromatic and a
    radar band. The six classifiers then map the optical and the radar bands.
    """

    name = "amazon-experiments"
    title = "Amazon experiments"
    study = "Lu et al. 2012, Pesquisa Agropecuária Brasileira"
    slots: ClassVar = {
        "scene": Slot(kind="image", title="Optical scene", suits="optical"),
        "pan": Slot(kind="image", title="Panchromatic band", optional=True, suits="pan"),
        "radar": Slot(kind="image", title="Radar scene", optional=True, suits="radar"),
        "training": TRAINING,
        "test": TEST,
    }

    bands: tuple[BandRef, ...] = Field(
        default=(),
        max_length=300,
        description="None means all the optical scene's reflective bands.",
    )
    correction: Literal["cost", "dos1", "toa", "none"] = Field(
        default="cost", description="For an optical scene that comes with its calibration."
    )
    optical_textures: Textures | None = Field(
        default=("red dissimilarity 9", "nir dissimilarity 9"),
        max_length=20,
        description="Each is a band, a GLCM measure and a window.",
    )
    pan_textures: Textures | None = Field(
        default=("mean 15", "variance 21", "second moment 21"),
        max_length=20,
        description="The study's for ETM+. For SPOT it used entropy 9 and dissimilarity 15.",
    )
    radar_textures: Textures | None = Field(
        default=("hh second moment 25", "hh contrast 31", "hv contrast 25", "hv second moment 19"),
        max_length=20,
        description="VV and VH stand in for HH and HV.",
    )
    speckle_filter: SpeckleFilter = Field(default="lee", description="The study names none.")
    speckle_window: Odd = Field(default=5, ge=3, le=31, description="In pixels; odd.")
    fusion: Fusion = Field(default="wavelet", description="For the pan band and for radar.")
    classifiers: tuple[Method, ...] = Field(
        default=("mlc", "tree", "artmap", "knn", "objects", "svm"),
        max_length=6,
        description="Objects are watershed segments, classified by their means. Maximum "
        "likelihood always runs.",
    )
    segment_threshold: float = Field(
        default=10, ge=0, le=1000, description="How unlike two watershed basins may be and merge."
    )
    tune: bool = Field(default=False, description="Tune each classifier on the training samples.")
    seed: int = Field(default=0, ge=0, lt=2**24, description="Repeats every random choice.")

    def write(self, draft: Draft) -> str:
        scene = self._corrected(draft)
        chosen = {"bands": band_numbers(draft, "scene", self.bands)}
        optical = draft.add("optical", "select_bands", chosen, image=scene)
        self._contest(draft, optical, "Optical bands")
        if textures := self._textures(draft, "scene", scene, self.optical_textures):
            stacked = draft.add("optical_textured", "stack", images=[optical, *textures])
            self._experiment(draft, stacked, "Optical bands with textures")
        if draft.inputs["pan"]:
            self._with_pan(draft, optical)
        else:
            draft.notes.append("Left out, for want of a pan band: its textures and its fusion.")
        if draft.inputs["radar"]:
            self._with_radar(draft, optical)
        else:
            draft.notes.append("Left out, for want of a radar scene: every radar experiment.")
        return draft.comparison(seed=self.seed)

    def _corrected(self, draft: Draft) -> str:
        bands = draft.given["scene"].bands
        if self.correction == "none" or any(b.units == "surface_reflectance" for b in bands):
            return "scene"
        if not any(band.calibration for band in bands):
            draft.notes.append("The optical scene has no calibration, so it was not corrected.")
            return "scene"
        return draft.add("reflectance", "calibrate", {"to": self.correction}, image="scene")

    def _with_pan(self, draft: Draft, optical: str) -> None:
        if textures := self._textures(draft, "pan", "pan", self.pan_textures):
            layers = [optical, *textures]
            stacked = draft.add("pan_textured", "stack", {"pixels": "finest"}, images=layers)
            self._experiment(draft, stacked, "Optical bands with pan textures")
        fused = draft.add("pan_fused", "fuse", {"method": self.fusion}, image=optical, sharp="pan")
        self._experiment(draft, fused, "Optical bands fused with pan")

    def _with_radar(self, draft: Draft, optical: str) -> None:
        filtering = {"method": self.speckle_filter, "window": self.speckle_window}
        radar = draft.add("despeckled", "despeckle", filtering, image="radar")
        roles = roles_of(draft.given["radar"].bands)
        fusing = {"method": self.fusion, "sharp_band": min({"hh", "vv"} & roles, default=1)}
        # The radar may be the coarser of the two, and fusion refuses that.
        sharp = draft.add("radar_on_finest", "stack", {"pixels": "finest"}, images=[radar, optical])
        fused = draft.add("radar_fused", "fuse", fusing, image=optical, sharp=sharp)
        self._experiment(draft, fused, "Optical bands fused with radar")
        self._contest(draft, radar, "Radar bands")
        if textures := self._textures(draft, "radar", radar, self.radar_textures):
            title = "Radar bands with textures"
            stacked = draft.add("radar_textured", "stack", images=[radar, *textures])
            self._experiment(draft, stacked, title)
            if "objects" in self.classifiers:
                self._by_objects(draft, stacked, f"{radar}.segments", title)

    def _textures(self, draft: Draft, slot: str, image: str, written: Textures | None) -> list[str]:
        roles, steps = roles_of(draft.given[slot].bands), list[str]()
        for band, measure, window in map(_Texture.read, written or ()):
            if band not in roles and _STAND_INS.get(band) in roles:
                draft.notes.append(f"{_STAND_INS[band].upper()} stood in for {band.upper()}.")
                band = _STAND_INS[band]
            elif band in _STAND_INS and roles and band not in roles:
                draft.notes.append(f"Left out, for want of the band: {band.upper()} textures.")
                continue
            (number,) = band_numbers(draft, slot, [band or ("pan" if "pan" in roles else 1)])
            params = {"band": number, "measures": [measure], "window": window}
            steps.append(draft.add(f"{slot}.texture{len(steps) + 1}", "glcm", params, image=image))
        return steps

    def _experiment(self, draft: Draft, image: str, title: str) -> None:
        class_map = classified(draft, image, image, seed=self.seed)
        draft.enter(class_map, title, "Maximum likelihood")
        draft.show(class_map, title)

    def _contest(self, draft: Draft, image: str, title: str) -> None:
        self._experiment(draft, image, title)
        for method in dict.fromkeys(self.classifiers):
            if method == "objects":
                dividing = {"method": "watershed", "scale": self.segment_threshold}
                segments = draft.add(f"{image}.segments", "segment", dividing, image=image)
                self._by_objects(draft, image, segments, title)
            elif method != "mlc":
                name = f"{image}.{method}"
                class_map = classified(draft, name, image, method, tune=self.tune, seed=self.seed)
                draft.enter(class_map, title, Step(id=name, op=method).operation.title)

    def _by_objects(self, draft: Draft, image: str, segments: str, title: str) -> None:
        steps = object_steps(
            "means",
            "mlc",
            {"seed": self.seed},
            image=image,
            segments=segments,
            samples="training",
            prefix=f"{image}.objects.",
        )
        draft.extend(steps)
        draft.enter(steps[-1].id, title, "Objects")
