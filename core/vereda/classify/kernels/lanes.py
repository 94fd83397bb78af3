"""One float32 for each of 32 pixels, as a value that kernels do arithmetic on.

numba vectorises only innermost loops, through memory. These values stay in registers, and LLVM
splits them into whatever vector instructions the processor has. Every pixel takes the same steps,
so its result never depends on where it lies in a block. Indexes are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from vereda.engine import Array
from vereda.engine.compiler import inlined

WIDTH = 32
Lanes = Any
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _lanewise(build: Callable[..., Any], result: Any = _LANES) -> Any:
    """A kernel function of lanes or numbers, from one that emits its instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, arguments[0]), signature.args[0], strict=True)
        return build(builder, *(_spread(context, builder, *pair) for pair in pairs))

    return intrinsic(lambda typing, *kinds: (result(types.StarArgTuple(kinds)), generate))


def _arithmetic(operation: Any, instruction: str) -> None:
    emit = _lanewise(lambda ir, a, b: getattr(ir, instruction)(a, b, flags=["contract"]))

    @overload(operation, strict=False)
    def _(a: Any, b: Any):  # type: ignore[no-untyped-def]
        return (lambda a, b: emit(a, b)) if _LANES in (a, b) else None


def _any_at_most(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _low_bits_as_exponent(builder: Any, a: Any) -> Any:
    shifted = builder.shl(builder.bitcast(a, _INTEGERS), _INTEGERS([23] * WIDTH))
    return builder.bitcast(shifted, _FLOATS)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
spread = _lanewise(lambda ir, number: number)
lower = _lanewise(lambda ir, a, b: ir.select(ir.fcmp_ordered("<", a, b), a, b))
higher = _lanewise(lambda ir, a, b: ir.select(ir.fcmp_ordered(">", a, b), a, b))
if_less = _lanewise(lambda ir, a, b, yes, no: ir.select(ir.fcmp_ordered("<", a, b), yes, no))
if_equal = _lanewise(lambda ir, a, b, yes, no: ir.select(ir.fcmp_ordered("==", a, b), yes, no))
any_at_most = _lanewise(_any_at_most, types.boolean)
_two_to_the_whole = _lanewise(_low_bits_as_exponent)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [arguments[1]])


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    """A row of an array from `new_rows`."""
    return _LANES(rows, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(typing: Any, rows: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.none(rows, types.intp, _LANES), generate


@inlined
def new_rows(count: int) -> Array:
    return np.zeros((count, WIDTH), np.float32)


@inlined
def _split(power: Lanes) -> tuple[Lanes, Lanes]:
    """2 to the nearest whole power, held between -60 and 60, and the rest of the power."""
    power = lower(higher(power, -60), 60)
    biased = power + 12583039  # 1.5 x 2^23 + 127: rounds, and leaves the exponent in the low bits
    return _two_to_the_whole(biased), power - (biased - 12583039)


@inlined
def exp2(power: Lanes) -> Lanes:
    """2 ** power, to about one part in five million."""
    whole, x = _split(power)
    tail = ((0.00133908634 * x + 0.00967603177) * x + 0.0555035711) * x + 0.240221075
    return ((tail * x + 0.693147188) * x + 1.00000008) * whole


@inlined
def logistic2(power: Lanes) -> Lanes:
    """1 / (1 + 2 ** power), to one part in a million. 2 ** x is a ratio, so one division does."""
    whole, x = _split(power)
    even = x * x + 25.039107
    below = x * -8.6778388 + even
    return below / (whole * (x * 8.6778388 + even) + below)


@inlined
def take_scaled(features: Array, start: int, centre: Array, gain: Array, rows: Array) -> None:
    """Put the next pixels' (value - centre) x gain in `rows`, as far as there are pixels."""
    size = min(WIDTH, features.shape[1] - start)
    for f in range(len(centre)):
        if size == WIDTH:
            store(rows, f, load(features[f, start:], 0))
        else:
            for lane in range(size):
                rows[f, lane] = features[f, start + lane]
        store(rows, f, (load(rows, f) - centre[f]) * gain[f])


@inlined
def highest_row(rows: Array, count: int) -> Lanes:
    """The number of the first row with the highest value."""
    best, winner = load(rows, 0), spread(0)
    for row in range(1, count):
        winner = if_less(best, load(rows, row), row, winner)
        best = higher(best, load(rows, row))
    return winner


def new_outputs(pixels: int, rows: int) -> Array:
    """(row, pixel) with room for whole lanes, for `put`."""
    return np.empty((rows, pixels + WIDTH), np.float32)


@inlined
def put(outputs: Array, row: int, start: int, value: Lanes) -> None:
    store(outputs[row, start:], 0, value)
