"""A float32 matrix product whose rows do not depend on one another.

BLAS sums in an order that varies with the number of rows, so a text's result would vary with its
batch. It also cannot be called from a kernel, and starts threads.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..chain.jit import Array, kernel

LANES = 16  # columns in one vector

# A tile of the product stays in twelve registers while the sum runs. Its shape changes no result.
_ROWS = 6
_VECTORS = 2 if binding.get_host_cpu_features().get("avx512f") else 1
_ROW_VECTORS = 4  # for the rows that are left over


def affine(inputs: Array, weights: Array, bias: Array) -> Array:
    """inputs [n, k] @ weights [k, m] + bias [m]"""
    width = len(bias)
    if weights.shape != (inputs.shape[1], width):
        raise ValueError(f"Cannot multiply shapes {inputs.shape} and {weights.shape}")
    if width < LANES:
        padding = (0, LANES - width)
        return affine(inputs, np.pad(weights, ((0, 0), padding)), np.pad(bias, padding))[:, :width]
    out = np.empty((len(inputs), width), np.float32)
    multiply(np.ascontiguousarray(inputs), len(inputs), weights, bias, out)
    return out


@kernel
def multiply(inputs: Array, n_rows: int, weights: Array, bias: Array, out: Array) -> None:
    """`affine` for the first `n_rows` rows."""
    tiled = n_rows - n_rows % _ROWS
    for block in range(0, tiled, 8 * _ROWS):
        for column in range(0, len(bias), _VECTORS * LANES):
            for row in range(block, min(block + 8 * _ROWS, tiled), _ROWS):
                _tile(inputs, weights, bias, out, row, column)
    for column in range(0, len(bias), _ROW_VECTORS * LANES):
        for row in range(tiled, n_rows):
            _row(inputs, weights, bias, out, row, column)


def _make_tile(n_rows: int, n_vectors: int) -> Any:
    """In LLVM's portable vector types, as its auto-vectoriser keeps no tile in registers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, w, b, y = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments, strict=False)
        )
        top, left = arguments[4:]
        depth, width = cgutils.unpack_tuple(builder, w.shape)
        vector = ir.VectorType(ir.FloatType(), LANES)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        multiply_add = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{LANES}f32"
        )

        def address(array: Any, row: Any, row_length: Any, column: Any) -> Any:
            return builder.gep(array.data, [builder.add(builder.mul(row, row_length), column)])

        def vector_at(array: Any, row: Any, column: Any) -> Any:
            return builder.bitcast(address(array, row, width, column), vector.as_pointer())

        rows = [builder.add(top, top.type(n)) for n in range(n_rows)]
        columns = [builder.add(left, left.type(n * LANES)) for n in range(n_vectors)]
        last = builder.sub(width, width.type(LANES))  # a vector that would overhang overlaps
        columns = [builder.select(builder.icmp_signed("<", n, last), n, last) for n in columns]
        starts = [builder.load(vector_at(b, top.type(0), n), align=4) for n in columns]
        sums = [[cgutils.alloca_once_value(builder, start) for start in starts] for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            rights = [builder.load(vector_at(w, loop.index, n), align=4) for n in columns]
            for row, totals in zip(rows, sums, strict=True):
                value = builder.load(address(x, row, depth, loop.index))
                spread = builder.insert_element(vector(None), value, ir.IntType(32)(0))
                spread = builder.shuffle_vector(spread, spread, first_lane)
                for right, total in zip(rights, totals, strict=True):
                    added = builder.call(multiply_add, [spread, right, builder.load(total)])
                    builder.store(added, total)
        for row, totals in zip(rows, sums, strict=True):
            for column, total in zip(columns, totals, strict=True):
                builder.store(builder.load(total), vector_at(y, row, column), align=4)

    @intrinsic
    def tile(_: Any, inputs: Any, weights: Any, bias: Any, out: Any, row: Any, column: Any) -> Any:
        if any(a.dtype != types.float32 or a.layout != "C" for a in (inputs, weights, bias, out)):
            return None
        return types.void(inputs, weights, bias, out, types.intp, types.intp), generate

    return tile


_tile, _row = _make_tile(_ROWS, _VECTORS), _make_tile(1, _ROW_VECTORS)
