"""Hands each kind of container to the native module, and gives results back in the same kind.

pandas, Polars and PyArrow are imported only once the caller has passed one of their objects.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Cells = NDArray[np.uint8]
Flags = NDArray[np.bool_]

_EXPECTED = (
    "expected a string, a list of strings, an integer NumPy array shaped (n, 81) or (n, 9, 9), "
    "or a pandas, Polars or Arrow column of strings"
)


@dataclass(frozen=True)
class Container:
    source: object
    """What the native module reads."""
    length: int
    grids: Callable[[Cells, Flags], Any]
    """Wraps rows of 81 bytes. A false flag marks a row with no grid."""
    column: Callable[[NDArray[Any]], Any]
    """Wraps one number or name for each row."""
    has_nulls: bool = True


def adapt(data: Any, copies: int | None = None) -> Container:
    """With `copies`, the results have that many rows for each one of `data`."""
    if isinstance(data, (str, bytes)):
        if copies is not None:
            return adapt([data], copies)
        return Container(
            [data], 1, lambda *rows: _native.to_strings(*rows)[0], lambda values: values.tolist()[0]
        )
    if isinstance(data, (list, tuple)):
        rows = data if isinstance(data, list) else list(data)
        return Container(rows, len(rows), _native.to_strings, lambda values: values.tolist())
    if isinstance(data, np.ndarray):
        return _numpy(data)
    if (
        _is(data, "pandas", "DataFrame")
        or _is(data, "polars", "DataFrame")
        or _is(data, "pyarrow", "Table")
    ):
        raise TypeError('expected one column of strings, not a table; pass table["puzzle"]')
    if _is(data, "pandas", "Series"):
        return _pandas(data, copies or 1)
    if _is(data, "polars", "Series"):
        return _polars(data)
    if _is(data, "pyarrow", "Array") or _is(data, "pyarrow", "ChunkedArray"):
        return _pyarrow(data)
    if hasattr(data, "__arrow_c_array__") or hasattr(data, "__arrow_c_stream__"):
        return Container(
            data,
            len(data),
            lambda cells, present: _native.ArrowStrings(cells, present, False),
            np.asarray,
        )
    raise TypeError(f"{_EXPECTED}, not {type(data).__name__}")


def _is(data: object, module: str, name: str) -> bool:
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _numpy(array: NDArray[Any]) -> Container:
    if array.ndim == 1 and array.dtype.kind in "OSUT":
        return Container(
            array.tolist(),
            len(array),
            lambda *rows: np.array(_native.to_strings(*rows), object),
            np.asarray,
        )
    if array.dtype.kind not in "iu":
        raise TypeError(f"{_EXPECTED}, not an array of {array.dtype}; try .astype(int)")
    shape = array.shape[1:]
    if shape not in [(81,), (9, 9)]:
        hint = "; for one puzzle, pass array[None]" if array.shape in [(81,), (9, 9)] else ""
        raise ValueError(f"expected an array shaped (n, 81) or (n, 9, 9), not {array.shape}{hint}")
    if hasattr(array, "mask"):
        array = np.ma.filled(array, 0)
    rows = np.require(array, array.dtype.newbyteorder("="), ["C", "A", "E"]).reshape(-1, 81)
    return Container(
        rows, len(rows), lambda cells, _: cells.reshape(-1, *shape), np.asarray, has_nulls=False
    )


def _pandas(series: Any, copies: int) -> Container:
    import pandas as pd

    index = series.index if copies == 1 else series.index.repeat(copies)
    is_arrow = getattr(series.dtype, "storage", "").startswith("pyarrow")

    def grids(cells: Cells, present: Flags) -> Any:
        if is_arrow and pd.api.types.is_string_dtype(series.dtype):
            import pyarrow as pa

            values = pd.array(pa.array(_native.ArrowStrings(cells, present, True)), series.dtype)
            return pd.Series(values, index, copy=False)
        dtype = series.dtype if isinstance(series.dtype, pd.StringDtype) else object
        return pd.Series(_native.to_strings(cells, present), index, dtype)

    source = series.array.__arrow_array__() if is_arrow else series.tolist()
    return Container(source, len(series), grids, lambda values: pd.Series(values, index))


def _polars(series: Any) -> Container:
    import polars as pl

    if series.dtype in (pl.Categorical, pl.Enum, pl.Null):
        series = series.cast(pl.String)
    return Container(
        series,
        len(series),
        lambda cells, present: pl.Series(_native.ArrowStrings(cells, present, True)),
        pl.Series,
    )


def _pyarrow(array: Any) -> Container:
    import pyarrow as pa

    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)

    def like_input(values: Any) -> Any:
        values = pa.array(values)
        return pa.chunked_array([values]) if isinstance(array, pa.ChunkedArray) else values

    def grids(cells: Cells, present: Flags) -> Any:
        return like_input(
            _native.ArrowStrings(cells, present, pa.types.is_large_string(array.type))
        )

    return Container(array, len(array), grids, like_input)
