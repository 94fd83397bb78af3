"""Features through which a held-out sample would reach the folds that train."""

import shapely

from vereda.engine import Context, Samples
from vereda.errors import UnsuitableInput


def leak(context: Context, samples: Samples, port: str = "image") -> str | None:
    """Why cross-validation on this input would be inflated, if it would.

    The segments of an operation's own input `segments` are taken to be kept apart by it.
    """
    origin = context.origin(port)
    if any(_places(earlier) & _places(samples) for earlier in origin.samples):
        return "A layer was made from the training samples, so it gives away the held-out ones."
    if origin.segments - context.origin("segments").segments:
        return "A layer has one value for each segment, which samples of different folds may share."
    return None


def refuse_leak(context: Context, samples: Samples, port: str = "image") -> None:
    if reason := leak(context, samples, port):
        raise UnsuitableInput(
            f"{reason} Cross-validation would be inflated. Use test samples, or omit that layer."
        )


def _places(samples: Samples) -> set[tuple[float, ...]]:
    return set(map(tuple, shapely.bounds(samples.geometries).tolist()))
