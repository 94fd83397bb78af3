"""Layers that have seen samples, and so would inflate any score measured on them."""

import numpy as np
import shapely

from vereda.engine import Array, Context, Samples
from vereda.errors import UnsuitableInput, counted


def seen_before(context: Context, samples: Samples, port: str) -> Samples:
    """Those that this input was made from. They are known by place, whatever set they were in."""
    return samples.subset(_seen(context, samples, port))


def unseen(context: Context, samples: Samples) -> tuple[Samples, tuple[str, ...]]:
    """The samples on which the input `image` can be judged, with a note if some cannot."""
    if not (seen := _seen(context, samples, "image")).any():
        return samples, ()
    if len(np.unique(samples.legend.map_codes(samples.codes[~seen]))) < 2:
        raise UnsuitableInput(
            "A layer was made from these samples, so it would seem better than it is. Use other "
            "samples, or omit that layer."
        )
    count = counted(int(seen.sum()), "sample")
    return samples.subset(~seen), (f"Left out, because a layer was made from them: {count}.",)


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


def _seen(context: Context, samples: Samples, port: str) -> Array:
    used = {place for earlier in context.origin(port).samples for place in _places(earlier)}
    return np.array([place in used for place in _places(samples)], bool)


def _places(samples: Samples) -> list[tuple[float, ...]]:
    return list(map(tuple, shapely.bounds(samples.geometries).tolist()))
