"""Read the training pixels of one scene, or of several under the same samples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vereda.engine import Context, Raster, Samples
from vereda.engine.sampling import Pixels, Sampler
from vereda.errors import UnsuitableInput, counted, listing


def pixels_of_scenes(
    context: Context, images: Sequence[Raster], samples: Samples, cap: int, seed: int
) -> tuple[Pixels, int, list[str]]:
    """The pixels, how many there were before the cap, and notes. The scenes share the cap alike."""
    samplers = [Sampler(image, samples) for image in images]
    parts = [
        sampler.collect(
            context.stage(n / len(images), (n + 1) / len(images)), cap // len(images), seed
        )
        for n, sampler in enumerate(samplers)
    ]
    counts = np.stack([sampler.pixel_counts for sampler in samplers])
    if len(images) == 1:
        return parts[0], int(counts.sum()), samplers[0].notes()
    if empty := [number for number, part in enumerate(parts, 1) if not len(part)]:
        raise UnsuitableInput(
            f"No sample lies on a valid pixel of image {listing(empty)} of the {len(images)}. "
            "Add samples there, or leave it out."
        )
    shares = listing((f"{len(part):,}" for part in parts), 30)
    notes = [f"Trained on {len(images)} images, which gave {shares} pixels."]
    if unused := samples.ids[~counts.any(axis=0)].tolist():
        notes.append(
            f"Left out, with no usable pixel in any image: {counted(len(unused), 'sample')}, "
            f"{listing(unused)}."
        )
    pixels = Pixels.joined(parts)
    # A sample seen on two dates is still one sample, and stays on one side of any split.
    groups = samplers[0].footprints.ranks[pixels.samples]
    return replace(pixels, groups=groups), int(counts.sum()), notes
