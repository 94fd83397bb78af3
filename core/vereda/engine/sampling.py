"""Read the pixels under samples, and account for those that could not be used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from vereda.engine.context import Context
from vereda.engine.footprints import DISPUTED, Footprints
from vereda.engine.grid import Window
from vereda.engine.raster import Raster
from vereda.engine.remembered import pixels_under
from vereda.engine.samples import Samples, Shapes
from vereda.engine.values import Array
from vereda.errors import counted, listing

_SQUARE_PX = 256


@dataclass(frozen=True, eq=False)
class Pixels:
    """Labelled pixels. Every array's last axis runs over them."""

    features: Array
    """float32 (band, pixel), all finite."""
    codes: Array
    samples: Array
    """The position of each pixel's sample in its `Samples`."""
    groups: Array
    """The same, renumbered so that the samples' order does not matter. Split by this."""
    places: Array
    """row x width + column."""

    def __len__(self) -> int:
        return len(self.codes)

    def subset(self, chosen: Array) -> "Pixels":
        parts = (getattr(self, field.name)[..., chosen] for field in fields(self))
        return Pixels(*map(np.ascontiguousarray, parts))

    @classmethod
    def joined(cls, parts: Sequence["Pixels"]) -> "Pixels":
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(np.concatenate(column, axis=-1) for column in columns))


class Sampler:
    """One pass over the pixels under `samples`. The counts and notes hold once it has ended."""

    def __init__(self, raster: Raster, samples: Samples, avoiding: Sequence[Shapes] = ()) -> None:
        self.raster, self.samples = raster, samples
        self.footprints = Footprints.of(samples, raster.grid)
        self._avoided = [Footprints.of(others, raster.grid) for others in avoiding]
        self.pixel_counts = np.zeros(len(samples), np.int64)
        """How many usable pixels each sample gave."""
        self.gap_counts = np.zeros(len(samples), np.int64)
        self.disputing = np.zeros(len(samples), bool)
        self.disputed_pixels = self.avoided_pixels = 0

    def blocks(self, context: Context) -> Iterator[Pixels]:
        windows = self.footprints.windows(min(context.block_px, _SQUARE_PX))
        for pixels, in_gaps, disputing, disputed, avoided in context.map(self._read, windows):
            np.add.at(self.pixel_counts, pixels.samples, 1)
            np.add.at(self.gap_counts, in_gaps, 1)
            self.disputing[disputing] = True
            self.disputed_pixels += disputed
            self.avoided_pixels += avoided
            yield pixels

    def collect(self, context: Context, cap: int, seed: int = 0) -> Pixels:
        """Every usable pixel in row order, or a random `cap` of them that keeps class shares."""
        none = np.empty(0, np.int64)
        parts = [Pixels(np.empty((len(self.raster.bands), 0), np.float32), *[none] * 4)]
        held, room = 0, 2 * cap
        for pixels in self.blocks(context):
            parts.append(pixels)
            held += len(pixels)
            if held > room:  # no class can end with more than `cap`, so the rest can go now
                parts = [thinned(Pixels.joined(parts), lambda code: cap, seed)]
                held, room = len(parts[0]), 2 * max(cap, len(parts[0]))
        found, total = Pixels.joined(parts), self.pixel_counts.sum()
        if total > cap:
            sizes = np.bincount(self.samples.codes, self.pixel_counts)
            # The floor keeps a rare class trainable.
            floor = min(1000, cap // (4 * int(np.count_nonzero(sizes))))
            found = thinned(found, lambda code: max(floor, int(sizes[code] * cap / total)), seed)
        return found.subset(np.argsort(found.places))

    def notes(self) -> list[str]:
        """What was assumed or left out, by sample."""
        notes = []
        if (outside := ~self.footprints.on_grid).any():
            notes.append(
                f"Left out, outside the image: {self._name(outside)}. Move or delete them, or "
                "check their coordinate system."
            )
        if (hidden := (self.gap_counts > 0) & (self.pixel_counts == 0)).any():
            notes.append(
                f"Left out, wholly on nodata or masked pixels: {self._name(hidden)}. Move them "
                "onto valid pixels."
            )
        if (partly := (self.gap_counts > 0) & ~hidden).any():
            pixels = counted(int(self.gap_counts[partly].sum()), "pixel")
            notes.append(f"Left out, on nodata: {pixels} of {self._name(partly)}.")
        if self.disputed_pixels:
            notes.append(
                f"Left out, claimed by two classes: {counted(self.disputed_pixels, 'pixel')} of "
                f"{self._name(self.disputing)}. Redraw them so that they do not overlap."
            )
        if self.avoided_pixels:
            notes.append(f"Left out, used in training: {counted(self.avoided_pixels, 'pixel')}.")
        if (small := self.footprints.subpixel).any():
            notes.append(
                f"Smaller than a pixel, so given the pixel they lie in: {self._name(small)}."
            )
        return notes

    def _name(self, chosen: Array) -> str:
        samples = self.samples
        pairs = zip(samples.ids[chosen], samples.codes[chosen], strict=True)
        names = [f"{number} ({samples.legend[code].name})" for number, code in pairs]
        return (
            f"sample {names[0]}" if len(names) == 1 else f"{len(names):,} samples, {listing(names)}"
        )

    def _read(self, window: Window) -> tuple[Pixels, Array, Array, int, int]:
        owners, disputing = self.footprints.paint(window, self.samples.codes)
        covered = owners >= 0
        values, valid = pixels_under(self.raster, window, covered)
        in_gaps, usable = owners[covered][~valid], valid
        before = np.count_nonzero(usable)
        for avoided in self._avoided:
            usable = usable & ~avoided.mask(window)[covered]
        rows, columns = (axis[usable] for axis in np.nonzero(covered))
        chosen = owners[rows, columns]
        pixels = Pixels(
            values[:, usable],
            self.samples.codes[chosen],
            chosen,
            self.footprints.ranks[chosen],
            (rows + window.row) * self.raster.grid.width + columns + window.column,
        )
        disputed = int(np.count_nonzero(owners == DISPUTED))
        return pixels, in_gaps, disputing, disputed, int(before) - len(pixels)


def thinned(pixels: Pixels, quota: Callable[[int], int], seed: int) -> Pixels:
    """At most `quota(code)` pixels of each class, drawn by a seeded hash of where they are."""
    luck = (pixels.places.astype(np.uint64) + np.uint64(seed << 40)) * np.uint64(0x9E3779B97F4A7C15)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's mixing steps
        luck = (luck ^ luck >> np.uint64(29)) * np.uint64(multiplier)
    kept = np.ones(len(pixels), bool)
    for code in np.unique(pixels.codes):
        members = np.flatnonzero(pixels.codes == code)
        if len(members) > (most := quota(code)):
            kept[members[np.argpartition(luck[members], most)[most:]]] = False
    return pixels.subset(kept)
