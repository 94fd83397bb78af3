"""Sort a node's rows by rank, into `room.items`."""

from numba import int32, int64, uint32, uint64

from vereda.classify.grower.room import RANK_SHIFT, Room, step
from vereda.classify.kernels.lanes import WIDTH, if_less, load, spread, store
from vereda.engine import Array


@step
def sort_few(column: Array, size: int, room: Room) -> None:
    """Put each row after those of lower rank, which are counted without a branch."""
    out, below, taken = room.items, room.below, room.places
    for block in range((size + WIDTH - 1) // WIDTH):
        ranks, lower = load(column, block), spread(0)
        for i in range(uint64(size)):
            lower = lower + if_less(column[i], ranks, 1, 0)
        store(below, block, lower)
    for i in range(uint64(len(below))):
        taken[i] = i
    for i in range(uint64(size)):
        place = uint32(int64(below[i]))
        out[taken[place]] = int64(column[i]) << RANK_SHIFT | room.tags[i]
        taken[place] += 1


@step
def sort_many(column: Array, size: int, low: float, high: float, room: Room) -> None:
    """A radix sort, in as few passes as the range of the ranks allows."""
    out, spare, places = room.items, room.spare_items, room.places
    bits, widest = 1, 6
    while int64(high - low) >> bits:
        bits += 1
    while size >> widest - 1 and 1 << widest < len(places):
        widest += 1
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    source, target = (spare, out) if passes % 2 else (out, spare)
    for i in range(uint64(size)):
        source[i] = int64(int32(column[i])) << RANK_SHIFT | room.tags[i]
    mask, least = (1 << width) - 1, int64(low) << RANK_SHIFT
    for turn in range(passes):
        shift, total = RANK_SHIFT + turn * width, 0
        for digit in range(uint64(mask + 1)):
            places[digit] = 0
        for i in range(uint64(size)):
            places[uint64(source[i] - least >> shift & mask)] += 1
        for digit in range(uint64(mask + 1)):
            places[digit], total = total, total + places[digit]
        for i in range(uint64(size)):
            item = source[i]
            digit = uint64(item - least >> shift & mask)
            place = places[digit]
            target[place], places[digit] = item, place + 1
        source, target = target, source
