"""Features through which a held-out sample would reach the folds that train."""

import numpy as np
import shapely

from vereda.engine import Context, Samples
from vereda.errors import UnsuitableInput


def seen_before(context: Context, samples: Samples, port: str) -> Samples:
    """Those that this input was made from. They are known by place, whatever set they were in."""
    used = {place for earlier in context.origin(port).samples for place in _places(earlier)}
    return samples.subset(np.array([place in used for place in _places(samples)], bool))


def leak(context: Context, samples: Samples, port: str = "image") -> str | None:
    """Why cross-validation on this input would be inflated, if it would.

    The segments of an operation's own input `segments` are taken to be kept apart by it.
    """
    if len(seen_before(context, samples, port)):
        return "A layer was made from the training samples, so it gives away the held-out ones."
    if context.origin(port).segments - context.origin("segments").segments:
        return "A layer has one value for each segment, which samples of different folds may share."
    return None


def refuse_leak(context: Context, samples: Samples, port: str = "image") -> None:
    if reason := leak(context, samples, port):
        raise UnsuitableInput(
            f"{reason} Cross-validation would be inflated. Use test samples, or omit that layer."
        )


def _places(samples: Samples) -> list[tuple[float, ...]]:
    return list(map(tuple, shapely.bounds(samples.geometries).tolist()))
