"""Sets of pixels as wide bit masks, for use inside numba kernels.

The masks are generic LLVM vectors, which compile to the widest registers that the CPU has.
Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

WIDTH = 512  # pixels in a mask
WORDS = WIDTH // 64

_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class _MaskType(types.Type):  # type: ignore[misc]
    pass


_mask = _MaskType("PixelMask")


@register_model(_MaskType)
class _MaskModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def new_masks(count: int) -> np.ndarray:
    """Make room for `count` masks, as (mask, word), none straddling two cache lines."""
    words = np.empty(count * WORDS + 8, np.uint64)
    start = -words.ctypes.data % 64 // 8
    return words[start : start + count * WORDS].reshape(count, WORDS)


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any) -> Any:
    """Point into the array `args[0]`, seen as a row of vectors, at index `args[1]`."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [args[1]])


@intrinsic
def load(_: Any, masks: Any, index: Any) -> Any:
    """Read `masks[index]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, _VECTOR), align=8)

    return _mask(masks, types.intp), generate


@intrinsic
def store(_: Any, masks: Any, index: Any, mask: Any) -> Any:
    """Write `masks[index]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, _VECTOR), align=8)

    return types.void(masks, types.intp, _mask), generate


@intrinsic
def nobody(_: Any) -> Any:
    """Give the mask with no pixel in it."""
    return _mask(), lambda *_: ir.Constant(_VECTOR, None)


@intrinsic
def anybody(_: Any, mask: Any) -> Any:
    """Tell whether the mask holds a pixel."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        number = builder.bitcast(args[0], ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", number, number.type(0))

    return types.boolean(_mask), generate


@intrinsic
def _add_sixteen(_: Any, counts: Any, index: Any, bits: Any, amount: Any) -> Any:
    """Add `amount` to those of the `index`th sixteen uint16 counts whose bit is set."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        lane = ir.IntType(32)
        vector = ir.VectorType(ir.IntType(16), 16)

        def repeat(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, lane(0))
            return builder.shuffle_vector(first, first, ir.VectorType(lane, 16)(None))

        own_bit = vector([1 << bit for bit in range(16)])
        chosen = builder.icmp_unsigned("==", builder.and_(repeat(args[2]), own_bit), own_bit)
        added = builder.select(chosen, repeat(args[3]), vector(None))
        address = _address(context, builder, signature, args, vector)
        builder.store(builder.add(builder.load(address, align=2), added), address, align=2)

    return types.void(counts, types.intp, types.uint16, types.uint16), generate


@register_jitable
def add_where(counts: np.ndarray, words: np.ndarray, amount: int) -> None:
    """Add `amount` to the uint16 count of each pixel in a stored mask."""
    for word in range(WORDS):
        for quarter in range(4):
            _add_sixteen(counts, 4 * word + quarter, words[word] >> 16 * quarter, amount)


@intrinsic
def count_ones(_: Any, word: Any) -> Any:
    """Count the set bits of a 64-bit word."""
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _mask(a, b), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _mask else None)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
