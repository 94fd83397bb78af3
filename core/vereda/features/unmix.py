"""Fully constrained linear spectral unmixing."""

import numpy as np
from pydantic import Field

from vereda.engine import Array, BandRef, Block, Context, Image, Operation, Raster, Samples, local
from vereda.engine.kernel import kernel
from vereda.engine.sampling import Sampler
from vereda.engine.values import Arrays
from vereda.errors import UnsuitableInput, counted, listing
from vereda.features.parameters import chosen_bands
from vereda.prepare.mask import ClassRef, class_codes

MAX_ENDMEMBERS = 12
_DEPENDENT = 1e-5  # of the endmembers' widest spread; float32 rounding alone leaves about 1e-7


class Mixture:
    """Finds the fractions, none negative and summing to 1, that best explain each spectrum.

    The optimum has some endmembers in use and the rest at zero. For each such set it is a linear
    function of the pixel, so those are solved here once, and a pixel only walks from set to set.
    """

    def __init__(self, endmembers: Array) -> None:
        """Takes (endmember, band)."""
        count = len(endmembers)
        self._centre = endmembers.mean(axis=0)
        self._spectra = endmembers - self._centre  # allowed, since the fractions sum to 1
        spreads = np.linalg.svd(self._spectra, compute_uv=False)
        if np.count_nonzero(spreads > _DEPENDENT * spreads[0]) < count - 1:
            raise UnsuitableInput(
                "One endmember is the same as another, or a blend of the others, so the fractions "
                "have no single answer. Leave out a class, or draw its samples on purer pixels."
            )
        self._probes = self._spectra / spreads[0] ** 2
        # Row i gives endmember i's fraction if it is in use, and its Lagrange multiplier if not.
        system = np.ones((count + 1, count + 1))
        system[:count, :count], system[count, count] = self._probes @ self._spectra.T, 0
        unused = np.arange(1, 2**count)[:, None] >> np.arange(count + 1) & 1 == 0
        unused[:, count] = False
        systems = np.where(unused[:, None, :], -np.eye(count + 1), system)
        self._solutions = np.ascontiguousarray(np.linalg.inv(systems)[:, :count])

    def unmix(self, pixels: Array) -> Array:
        """From (band, pixel) to (endmember, pixel), with the RMSE over bands as a last row."""
        found = np.empty((len(self._spectra) + 1, pixels.shape[1]), np.float32)
        _active_set(pixels, self._centre, self._spectra, self._probes, self._solutions, found)
        return found


class Unmix(Operation):
    """Split each pixel into fractions of pure materials, such as vegetation, soil and shade.

    Each class's mean spectrum is one endmember, so draw its samples on the purest pixels. The
    fractions are never negative and sum to 1 (Heinz and Chang 2001). The last band is the error of
    the fit, which is high where a material is missing.
    """

    name = "unmix"
    title = "Spectral unmixing"

    classes: tuple[ClassRef, ...] = Field(
        default=(),
        max_length=MAX_ENDMEMBERS,
        description="The classes that are endmembers. None means all that have samples.",
    )
    bands: tuple[BandRef, ...] = Field(
        default=(), max_length=2000, description="The bands to use. None means all."
    )

    def run(self, context: Context, image: Image, samples: Samples) -> Image:
        image = chosen_bands(image, self.bands)
        wanted = class_codes(samples.legend, self.classes) or np.unique(samples.codes).tolist()
        codes, most = list(dict.fromkeys(wanted)), min(len(image.bands) + 1, MAX_ENDMEMBERS)
        if not 2 <= len(codes) <= most:
            raise UnsuitableInput(
                f"Unmixing {counted(len(image.bands), 'band')} takes 2 to {most} endmembers, not "
                f"{len(codes)}. Draw samples on pure pixels, and choose those classes."
            )
        found = context.fit("endmembers", lambda: _class_means(image, samples, codes, context))
        mixture = Mixture(found["means"])

        def apply(block: Block) -> Array:
            pixels = block.floats().reshape(len(image.bands), -1)
            return mixture.unmix(pixels).reshape(-1, *block.values.shape[1:])

        names = [f"{samples.legend[code].name} fraction" for code in codes]
        fractions = local(apply, image, info=image.info.image([*names, "RMSE"]))
        return fractions.described(notes=tuple(found["notes"].tolist()))


def _class_means(image: Raster, samples: Samples, codes: list[int], context: Context) -> Arrays:
    sampler = Sampler(image, samples.subset(np.isin(samples.codes, codes)))
    sums, counts = np.zeros((len(codes), len(image.bands))), np.zeros(len(codes))
    for pixels in sampler.blocks(context):
        for row, code in enumerate(codes):
            members = pixels.features[:, pixels.codes == code]
            sums[row] += members.sum(axis=1, dtype=np.float64)
            counts[row] += members.shape[1]
    if empty := [samples.legend[code].name for code, n in zip(codes, counts, strict=True) if not n]:
        raise UnsuitableInput(
            f"No sample of {listing(empty)} lies on a valid pixel. Draw one, or omit the class."
        )
    return {"means": sums / counts[:, None], "notes": np.array(sampler.notes(), str)}


@kernel
def _active_set(
    pixels: Array, centre: Array, spectra: Array, probes: Array, solutions: Array, found: Array
) -> None:
    count, bands = spectra.shape
    spectrum, likeness = np.empty(bands), np.ones(count + 1)
    fractions, target = np.empty(count), np.empty(count)
    for pixel in range(pixels.shape[1]):
        for band in range(bands):
            spectrum[band] = pixels[band, pixel] - centre[band]
        for i in range(count):
            total = 0.0
            for band in range(bands):
                total += probes[i, band] * spectrum[band]
            likeness[i], fractions[i] = total, 1 / count
        used = (1 << count) - 1
        for _ in range(10 * count):  # rounding could otherwise circle between two equal answers
            step, blocking, steepest, wanted = 1.0, -1, -1e-12, -1
            for i in range(count):
                value = 0.0
                for j in range(count + 1):
                    value += solutions[used - 1, i, j] * likeness[j]
                target[i] = value if used >> i & 1 else 0.0
                if not used >> i & 1:
                    if value < steepest:
                        steepest, wanted = value, i
                elif value < 0 and fractions[i] / (fractions[i] - value) < step:
                    step, blocking = fractions[i] / (fractions[i] - value), i
            for i in range(count):
                fractions[i] = max(fractions[i] + step * (target[i] - fractions[i]), 0.0)
            if blocking < 0 and wanted < 0:
                break
            used ^= 1 << (blocking if blocking >= 0 else wanted)
        squares = 0.0
        for band in range(bands):
            error = spectrum[band]
            for i in range(count):
                error -= fractions[i] * spectra[i, band]
            squares += error * error
        for i in range(count):
            found[i, pixel] = np.nan if np.isnan(squares) else fractions[i]
        found[count, pixel] = np.sqrt(squares / bands)
