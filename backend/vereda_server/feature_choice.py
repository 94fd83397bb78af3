"""The part of a request that says which image, bands, features and layers to learn from."""

from pydantic import Field

from vereda.engine import BandRef
from vereda.workflows.feature_sets import MAX_FEATURES, Feature, FeatureSet
from vereda_server.access import Access
from vereda_server.bindings import Binding, freeze
from vereda_server.fields import Id, Incoming
from vereda_server.plans import Plan, Source


class FeatureChoice(Incoming):
    scene_id: Id | None = Field(default=None, description="The image to classify; or result_id.")
    result_id: Id | None = Field(default=None, description="An image that a recipe made.")
    bands: list[BandRef] | None = Field(default=None, description="Default: all.")
    use_bands: bool = Field(default=True, description="Off, only features and layers are used.")
    features: list[Feature] = Field(
        default_factory=list,
        max_length=MAX_FEATURES,
        description="Computed from the whole image, and stacked after the bands.",
    )
    layers: list[Binding] = Field(
        default_factory=list,
        max_length=MAX_FEATURES,
        description="Other scenes or results, stacked last, on the image's grid.",
    )

    def feature_set(self) -> FeatureSet:
        bands, features = tuple(self.bands or ()), tuple(self.features)
        return FeatureSet(bands=bands, features=features, use_bands=self.use_bands)

    def layer_names(self) -> list[str]:
        return [f"layer{number}" for number in range(1, len(self.layers) + 1)]

    def images(self, access: Access) -> dict[str, Source | Plan]:
        """The recipe's inputs `scene` and `layer_names()`. Without bands or features, no scene."""
        named = dict(zip(self.layer_names(), self.layers, strict=True))
        if self.use_bands or self.features:
            named["scene"] = Binding(scene_id=self.scene_id, result_id=self.result_id)
        return {name: freeze(access, binding) for name, binding in named.items()}
