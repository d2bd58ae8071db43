"""Prefetching and vector addition, which Numba does not emit by itself, written as portable LLVM code."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, number = ir.PointerType(ir.IntType(8)), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        # For reading, to be kept in every level of cache, and data rather than code.
        hints = [ir.Constant(number, hint) for hint in (0, 3, 1)]
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind), [address, *hints])

    return numba.void(array, numba.uint64), generate


prefetch = cast(Callable[[Any, Any], None], _prefetch)
"""`prefetch(array, index)` starts loading an element of the flattened array into the CPU cache."""


def _row_adder(width: int) -> Callable[[Any, Any, Any, int], None]:
    """Build a compiled function that sums rows of `width` 16-bit weights with vector instructions."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), width) for bits in (16, 32))

    @intrinsic
    def add_rows(_: Any, table: Any, rows: Any, sums: Any, first: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            table, rows, sums = (
                context.make_array(signature.args[at])(context, builder, arguments[at]) for at in range(3)
            )
            start = builder.gep(table.data, arguments[3:])
            total = cgutils.alloca_once(builder, wide, zfill=True)
            with cgutils.for_range(builder, rows.nitems) as loop:
                row = builder.zext(builder.load(builder.gep(rows.data, [loop.index])), ir.IntType(64))
                values = builder.load(
                    builder.bitcast(builder.gep(start, [row]), narrow.as_pointer()), align=2
                )
                builder.store(builder.add(builder.load(total), builder.sext(values, wide)), total)
            target = builder.bitcast(builder.gep(sums.data, arguments[3:]), wide.as_pointer())
            builder.store(builder.load(total), target, align=4)

        return numba.void(numba.int16[::1], numba.uint32[::1], numba.int32[::1], numba.int64), generate

    return cast(Any, add_rows)


add_four, add_eight = _row_adder(4), _row_adder(8)
"""Compiled functions that sum the weights of four or eight consecutive classes at once.

`add_four(table, rows, sums, first)` sets `sums[i] = table[rows + i].sum()` for four values of i, starting at
`first`.
"""
