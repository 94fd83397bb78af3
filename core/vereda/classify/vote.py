"""Combine maps of several scenes, or of several classifiers, by majority."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vereda.engine import (
    Array,
    Band,
    Block,
    ClassMap,
    Context,
    Grid,
    Image,
    Legend,
    Operation,
    Raster,
    local,
)
from vereda.engine.align import grid_covering
from vereda.engine.kernel import kernel
from vereda.engine.legend import MAX_CODE
from vereda.engine.warp import warp
from vereda.errors import UnsuitableInput

_CHUNK = 1024
_LAST = 2**16 - 1
_BANDS = ("class", "votes", "winner's share (%)", "tie")


def count_votes(
    ballots: Array, classes: int, strength: Array | None = None
) -> tuple[Array, Array, Array, Array]:
    """The winner, the votes cast, the winner's votes, and whether another class had as many.

    `ballots` is (voter, ...): a class's position, or -1 for no vote. Ties go to the highest
    `strength` (class, ...), and then to the first class.
    """
    flat = np.ascontiguousarray(ballots.reshape(len(ballots), -1), np.int16)
    weights = np.zeros((0, 0), np.float32) if strength is None else strength.reshape(classes, -1)
    found = np.zeros((4, flat.shape[1]), np.uint16)
    _count(flat, classes, np.ascontiguousarray(weights, np.float32), found)
    winner, cast, most, tied = found.reshape(4, *ballots.shape[1:])
    return winner, cast, most, tied > 0


@kernel
def _count(ballots: Array, classes: int, strength: Array, found: Array) -> None:
    # A key is the count and then the class, so that the highest is the winner.
    keys, cast = np.empty(_CHUNK, np.int32), np.empty(_CHUNK, np.int32)
    best, second = np.empty(_CHUNK, np.int32), np.empty(_CHUNK, np.int32)
    for start in range(0, found.shape[1], _CHUNK):
        size = min(_CHUNK, found.shape[1] - start)
        best[:] = second[:] = cast[:] = 0
        for k in range(classes):
            keys[:] = _LAST - k
            for voter in range(len(ballots)):
                line = ballots[voter, start:]
                for p in range(size):
                    keys[p] += np.int32(line[p] == np.int16(k)) << 16
            for p in range(size):
                second[p] = max(second[p], min(best[p], keys[p]))
                best[p] = max(best[p], keys[p])
                cast[p] += keys[p] >> 16
        winner, votes, most, tied = (
            found[0, start:],
            found[1, start:],
            found[2, start:],
            found[3, start:],
        )
        for p in range(size):
            winner[p], votes[p] = _LAST - (best[p] & _LAST), cast[p]
        for p in range(size):
            most[p], tied[p] = best[p] >> 16, (second[p] >> 16 == best[p] >> 16) & (cast[p] > 0)
        for p in range(size if len(strength) else 0):
            for k in range(winner[p] + 1, classes if tied[p] else 0):
                count = 0
                for voter in range(len(ballots)):
                    count += ballots[voter, start + p] == k
                if count == most[p] and strength[k, start + p] > strength[winner[p], start + p]:
                    winner[p] = k


@kernel
def _look_up(table: Array, codes: Array, valid: Array, ballots: Array) -> None:
    for p in range(len(ballots)):
        ballots[p] = table[codes[p]] if valid[p] else -1


def shared_legend(legends: Sequence[Legend]) -> tuple[Legend, list[list[int]]]:
    """All the maps' classes, and the position there of each map's own.

    Classes are matched by name, since maps made apart may number them differently. A class known
    only by its code is matched by that.
    """
    shared, matched = Legend(), {}
    listed = [(n, entry) for n, legend in enumerate(legends) for entry in legend.classes]
    for n, entry in sorted(listed, key=lambda pair: pair[1].name == str(pair[1].code)):
        label = entry.code if entry.name == str(entry.code) else entry.name
        if shared.find(label) is None:
            if shared.find(entry.code) is None:
                shared = Legend.of([*shared.classes, entry.model_copy(update={"parent": None})])
            else:
                shared = shared.including([label])
        matched[n, entry.code] = (shared.find(label) or entry).code
    codes = shared.codes
    return shared, [
        [codes.index(matched[n, code]) for code in legend.codes] for n, legend in enumerate(legends)
    ]


def shared_grid(rasters: Sequence[Raster]) -> Grid:
    """The first raster's pixels, over the ground of them all."""
    grid = rasters[0].grid
    if all(raster.grid.matches(grid) for raster in rasters):
        return grid
    return grid_covering([raster.grid for raster in rasters], grid.crs)


def vote(maps: Sequence[Raster], probabilities: Sequence[Raster] = ()) -> Raster:
    if not maps:
        raise UnsuitableInput("There are no maps to vote. Choose two or more.")
    legends = [voter.info.legend or Legend() for voter in maps]
    named = [[entry.name for entry in legend.classes] for legend in legends]
    if probabilities and named != [[band.name for band in p.bands] for p in probabilities]:
        raise UnsuitableInput(
            "To break ties, give the class probabilities of every map, in the maps' order, or none."
        )
    legend, positions = shared_legend(legends)
    tables = np.full((len(maps), MAX_CODE + 2), -1, np.int16)
    for table, own, places in zip(tables, legends, positions, strict=True):
        table[own.codes] = places
    grid = shared_grid(maps)
    nodata = 255 if max(len(maps), *legend.codes) < 255 else MAX_CODE + 1
    # A map holds one digest. Dropping it would pass a voter's training samples off as a test.
    digests = (voter.info.training_digest for voter in maps)
    info = replace(
        maps[0].info.class_map(legend),
        grid=grid,
        bands=tuple(Band(name=name) for name in _BANDS),
        dtype=np.min_scalar_type(nodata),
        nodata=nodata,
        training_digest=next(filter(None, digests), None),
    )
    codes = np.array(legend.codes, info.dtype)

    def apply(*blocks: Block) -> Array:
        voters, scored = blocks[: len(maps)], blocks[len(maps) :]
        ballots = np.empty((len(voters), *voters[0].valid.shape), np.int16)
        for voter, table, own in zip(voters, tables, ballots, strict=True):
            values = voter.values.astype(np.uint16, copy=False).ravel()
            _look_up(table, values, voter.valid.ravel(), own.ravel())
        strength = np.zeros((len(codes), *ballots.shape[1:]), np.float32) if scored else None
        if strength is not None:
            for voter, scores, places in zip(voters, scored, positions, strict=True):
                strength[places] += scores.filled(0) * voter.valid
        winner, cast, most, tied = count_votes(ballots, len(codes), strength)
        share = np.rint(most * np.float32(100) / np.maximum(cast, 1))
        bands = np.stack(
            [codes.take(winner), cast, share, tied], dtype=info.dtype, casting="unsafe"
        )
        if not cast.all():
            np.copyto(bands, bands.dtype.type(nodata), where=cast == 0)
        return bands

    sources = [*(voter.select([1]) for voter in maps), *probabilities]
    return local(apply, *(warp(source, grid) for source in sources), info=info, gaps="own")


class Vote(Operation):
    """Give each pixel the class that most maps give it.

    A map votes only where it has a class, so clouds in one scene are filled from the others. Ties
    go to the highest summed probability, if each map's probabilities are given, and then to the
    lowest code. The bands are the class, the number of votes, the winner's share in percent, and 1
    for a tie. After Knudby et al. (2014).
    """

    name = "vote"
    title = "Vote"

    def run(
        self, context: Context, maps: list[ClassMap], probabilities: list[Image] | None = None
    ) -> ClassMap:
        return vote(maps, probabilities or ())
