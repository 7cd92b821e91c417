"""A float32 matrix product whose rows do not depend on one another.

BLAS sums in an order that varies with the number of rows, so a text's result would vary with its
batch. It also cannot be called from a kernel, and starts threads.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..chain.jit import Array, kernel

# A tile of the product stays in registers while the sum runs: eight of them under AVX2.
TILE_ROWS, TILE_COLUMNS = 4, 16


def affine(inputs: Array, weights: Array, bias: Array) -> Array:
    """inputs [n, k] @ weights [k, m] + bias [m]"""
    width = len(bias)
    if weights.shape != (inputs.shape[1], width):
        raise ValueError(f"Cannot multiply shapes {inputs.shape} and {weights.shape}")
    if width < TILE_COLUMNS:
        padding = (0, TILE_COLUMNS - width)
        return affine(inputs, np.pad(weights, ((0, 0), padding)), np.pad(bias, padding))[:, :width]
    out = np.empty((len(inputs), width), np.float32)
    multiply(np.ascontiguousarray(inputs), len(inputs), weights, bias, out)
    return out


@kernel
def multiply(inputs: Array, n_rows: int, weights: Array, bias: Array, out: Array) -> None:
    """`affine` for the first `n_rows` rows. A tile that would overhang overlaps instead."""
    for block in range(0, n_rows, 16 * TILE_ROWS):
        for column in range(0, len(bias), TILE_COLUMNS):
            for row in range(block, min(block + 16 * TILE_ROWS, n_rows), TILE_ROWS):
                left = min(column, len(bias) - TILE_COLUMNS)
                _tile(inputs, weights, bias, out, row, n_rows - 1, left)  # type: ignore[call-arg]


@intrinsic
def _tile(
    _: Any, inputs: Any, weights: Any, bias: Any, out: Any, row: Any, last_row: Any, column: Any
) -> Any:
    """In LLVM's portable vector types, as its auto-vectoriser keeps no tile in registers."""
    if any(a.dtype != types.float32 or a.layout != "C" for a in (inputs, weights, bias, out)):
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, w, b, y = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments, strict=False)
        )
        first, last, left = arguments[4:]
        depth, width = cgutils.unpack_tuple(builder, w.shape)
        vector = ir.VectorType(ir.FloatType(), TILE_COLUMNS)
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), TILE_COLUMNS), None)
        multiply_add = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(vector, [vector] * 3),
            f"llvm.fmuladd.v{TILE_COLUMNS}f32",
        )

        def address(array: Any, row: Any, row_length: Any, column: Any) -> Any:
            return builder.gep(array.data, [builder.add(builder.mul(row, row_length), column)])

        def vector_at(array: Any, row: Any) -> Any:
            return builder.bitcast(address(array, row, width, left), vector.as_pointer())

        rows = [builder.add(first, first.type(n)) for n in range(TILE_ROWS)]
        rows = [builder.select(builder.icmp_signed("<", n, last), n, last) for n in rows]
        start = builder.load(vector_at(b, first.type(0)), align=4)
        sums = [cgutils.alloca_once_value(builder, start) for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            right = builder.load(vector_at(w, loop.index), align=4)
            for n, total in zip(rows, sums, strict=True):
                value = builder.load(address(x, n, depth, loop.index))
                spread = builder.insert_element(vector(None), value, ir.IntType(32)(0))
                spread = builder.shuffle_vector(spread, spread, lanes)
                builder.store(
                    builder.call(multiply_add, [spread, right, builder.load(total)]), total
                )
        for n, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), vector_at(y, n), align=4)

    return types.void(inputs, weights, bias, out, types.intp, types.intp, types.intp), generate
