"""Vector inputs: plain shapes, and samples with classes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from rasterio.crs import CRS

from vereda.engine.bands import Frozen
from vereda.engine.grid import Grid, reproject
from vereda.engine.legend import Legend
from vereda.engine.values import Array, load_arrays, save_arrays

# An edge this long strays from its true course by about a decimetre.
_EDGE_DEGREES, _EDGE_METRES = 0.02, 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Shapes:
    geometries: Array
    """An array of shapely geometries."""
    crs: CRS | None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.geometries)

    def in_crs(self, crs: CRS | None) -> Array:
        def move(points: Array) -> Array:
            return np.column_stack(reproject(points[:, 0], points[:, 1], self.crs, crs))

        return np.asarray(shapely.transform(self._bendable(crs), move))

    def in_pixels(self, grid: Grid) -> Array:
        """The geometries with x as the grid's column and y as its row."""

        def move(points: Array) -> Array:
            pixels = np.column_stack(grid.to_pixels(points[:, 0], points[:, 1], self.crs))
            return np.where(np.isfinite(pixels), pixels.clip(-1e9, 1e9), -1e9)

        return np.asarray(shapely.transform(self._bendable(grid.crs), move))

    def _bendable(self, crs: CRS | None) -> Array:
        """A straight edge is a curve in another projection, so long ones get more vertices."""
        if self.crs is None or crs == self.crs:
            return self.geometries
        step = _EDGE_DEGREES if self.crs.is_geographic else _EDGE_METRES
        lengths, geometries = shapely.length(self.geometries), self.geometries.copy()
        long = np.isfinite(lengths) & (lengths > step)
        geometries[long] = shapely.segmentize(
            geometries[long], np.maximum(step, lengths[long] / 1000)
        )
        return geometries


class _Header(Frozen):
    crs: str | None
    legend: Legend
    notes: tuple[str, ...]
    made_from: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples(Shapes):
    """Polygons and points, each of one class."""

    codes: Array
    legend: Legend
    ids: Array
    """The number by which messages name each sample: its place in a file, or its id."""
    made_from: str | None = None
    """The `place_digest` of the samples that these stand in for, if a step replaced them."""

    @classmethod
    def labelled(
        cls,
        geometries: Sequence[Any] | Array,
        labels: Sequence[int | str],
        crs: CRS | None,
        legend: Legend | None = None,
    ) -> "Samples":
        """Samples whose labels, codes or names, are matched to `legend` or added to it."""
        distinct = set(labels)
        full = (legend or Legend()).including(distinct)
        codes = {label: entry.code for label in distinct if (entry := full.find(label))}
        return cls(
            geometries=np.asarray(geometries, dtype=object),
            crs=crs,
            codes=np.array([codes[label] for label in labels], np.int64),
            legend=full,
            ids=np.arange(1, len(labels) + 1),
        )

    def subset(self, chosen: Array) -> "Samples":
        return replace(
            self, geometries=self.geometries[chosen], codes=self.codes[chosen], ids=self.ids[chosen]
        )

    @cached_property
    def place_digest(self) -> str:
        """Equal for the same places in any order, whatever their classes."""
        if self.made_from:
            return self.made_from
        places = np.unique(shapely.bounds(self.geometries), axis=0)
        return hashlib.sha256(places.tobytes()).hexdigest()[:32]

    def to_arrays(self) -> dict[str, Array]:
        binary, about = shapely.to_wkb(self.geometries).tolist(), (self.notes, self.made_from)
        return packed(binary, self.codes, self.ids, self.legend, self.crs, *about)

    def save(self, path: Path) -> None:
        save_arrays(path, self.to_arrays())

    @classmethod
    def load(cls, path: Path) -> "Samples":
        return cls.from_arrays(load_arrays(path))

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Samples":
        header = _Header.model_validate_json(arrays["header"].tobytes())
        binary, ends = arrays["wkb"].tobytes(), arrays["wkb_ends"].tolist()
        parts = [binary[start:end] for start, end in pairwise(ends)]
        return cls(
            geometries=shapely.from_wkb(np.array(parts, dtype=object)),
            crs=CRS.from_wkt(header.crs) if header.crs else None,
            notes=header.notes,
            made_from=header.made_from,
            codes=arrays["codes"],
            legend=header.legend,
            ids=arrays["ids"],
        )


def packed(
    binary: Sequence[bytes],
    codes: Array,
    ids: Array,
    legend: Legend,
    crs: CRS | None,
    notes: tuple[str, ...] = (),
    made_from: str | None = None,
) -> dict[str, Array]:
    """Samples as the plain arrays of their file, from each one's WKB."""
    header = _Header(crs=crs and crs.wkt, legend=legend, notes=notes, made_from=made_from)
    return {
        "header": np.frombuffer(header.model_dump_json(exclude_defaults=True).encode(), np.uint8),
        "wkb": np.frombuffer(b"".join(binary), np.uint8),
        "wkb_ends": np.cumsum([0, *map(len, binary)]),
        "codes": codes,
        "ids": ids,
    }
