"""What went into a step's input besides imagery, as its recipe tells."""

from dataclasses import dataclass

from vereda.engine.samples import Samples


@dataclass(frozen=True)
class Origin:
    samples: tuple[Samples, ...] = ()
    """Those of the recipe's inputs that were read on the way."""
    segments: frozenset[str] = frozenset()
    """The keys of the segmentations that were used."""
