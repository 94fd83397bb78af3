from typing import Literal

from pydantic import Field

from vereda.engine import BandRef, Context, Image, Operation, Raster
from vereda.engine.warp import Resampling
from vereda.fusion.filters import Wavelet
from vereda.fusion.methods import Method, fuse
from vereda.fusion.pair import Pair

MethodOrNone = Literal[Method, "resampling"]


class FusionSettings(Operation):
    """What making a fusion and judging one both need to know."""

    bands: tuple[BandRef, ...] = Field(
        default=(),
        max_length=300,
        description="The bands to sharpen. None means all but thermal, terrain and quality bands.",
    )
    sharp_band: BandRef | None = Field(
        default=None,
        description="The sharp image's band. By default the panchromatic one, or else the first.",
    )
    resampling: Resampling = Field(
        default="cubic", description="How the bands are brought onto the sharp grid."
    )
    wavelet: Wavelet = Field(default="db2", description="For the wavelet method.")
    intensity_bands: tuple[BandRef, ...] = Field(
        default=(),
        max_length=300,
        description="For IHS: the bands that the sharp band's spectrum spans. None means all.",
    )

    def pair(self, image: Raster, sharp: Raster) -> Pair:
        return Pair.of(image, sharp, self.bands, self.sharp_band, self.resampling)

    def fused(self, pair: Pair, method: MethodOrNone, context: Context) -> Raster:
        if method == "resampling":
            return pair.resampled.described(notes=pair.notes)
        return fuse(pair, method, context, self.wavelet, self.intensity_bands)


class _MethodFirst(Operation):
    """Forms list the last base class's fields first."""

    method: MethodOrNone = Field(
        default="wavelet",
        description="The best one depends on the pair. Resampling adds no detail, for comparison.",
    )


class Fuse(FusionSettings, _MethodFirst):
    """Sharpen an image with the detail of a panchromatic or radar band.

    The result has the sharp image's pixels, over the ground that the two share. They must be
    registered, but their grids may be offset, in any ratio, or in different coordinate systems.
    Despeckle radar first.

    `wavelet` swaps the wavelet details of the first principal component (Lu et al. 2011), `pca` the
    whole component, and `ihs` the mean of the bands. `hpf` adds a high pass of the sharp band
    (Gangkofner et al. 2008). `ehlers` swaps the high frequencies of each three bands' mean (Ehlers
    2004).
    """

    name = "fuse"
    title = "Fuse with a sharper image"

    def run(self, context: Context, image: Image, sharp: Image) -> Image:
        return self.fused(self.pair(image, sharp), self.method, context)
