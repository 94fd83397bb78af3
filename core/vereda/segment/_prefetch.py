"""Ask the processor for a row of a table some time before it is needed."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LINE_BYTES, _LINES = 64, 3


@intrinsic
def prefetch(_: Any, table: Any, row: Any) -> Any:
    """Start loading the beginning of `table[row]`. It changes nothing but the speed."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(table)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(array.strides, 0))
        start = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        to_read_data_soon = [cgutils.int32_t(flag) for flag in (0, 3, 1)]
        for line in range(_LINES):
            address = builder.gep(start, [cgutils.intp_t(line * _LINE_BYTES)])
            builder.call(hint, [address, *to_read_data_soon])
        return context.get_dummy_value()

    return types.void(table, types.intp), generate
