"""Hands each kind of column to the native module, and gives results back in the same kind.

pandas, Polars and PyArrow are imported only once the caller has passed one of their objects.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Column, grids_like

Rows = NDArray[np.int64]

_EXPECTED = (
    "expected a string, a list of strings, an integer NumPy array shaped (n, 81) or (n, 9, 9), "
    "or a pandas, Polars or Arrow column"
)


def is_a(data: object, module: str, *classes: str) -> bool:
    """`isinstance`, without importing the module."""
    loaded = sys.modules.get(module)
    return loaded is not None and any(isinstance(data, getattr(loaded, name)) for name in classes)


def is_frame(data: object) -> bool:
    return (
        is_a(data, "pandas", "DataFrame")
        or is_a(data, "polars", "DataFrame")
        or is_a(data, "pyarrow", "Table", "RecordBatch")
    )


def typed(series: Any) -> Any:
    """Polars exports its Null type in a way that Arrow refuses, so this makes it String."""
    import polars as pl

    if series.dtype == pl.Null:
        return series.cast(pl.String)
    return series.cast(pl.List(pl.String)) if series.dtype == pl.List(pl.Null) else series


def take(data: Any, rows: Rows) -> Any:
    """Those rows of a table or a column, in the same kind."""
    if isinstance(data, dict):
        return type(data)({name: take(column, rows) for name, column in data.items()})
    if isinstance(data, (list, tuple)):
        return [data[row] for row in rows.tolist()]
    if isinstance(data, np.ndarray) or is_a(data, "polars", "DataFrame", "Series"):
        return data[rows]
    if is_a(data, "pyarrow", "Table", "RecordBatch"):
        columns = [take(column, rows) for column in data.columns]
        return type(data).from_arrays(columns, schema=data.schema)
    if is_a(data, "pyarrow", "Array", "ChunkedArray") and data.type == "string_view":
        # PyArrow cannot take from these.
        return data.cast("large_string").take(rows).cast(data.type)
    return data.take(rows)


def as_dict(columns: dict[str, Column], arrays: bool) -> dict[str, Any]:
    """A dataset's columns as lists, or as NumPy arrays."""

    def to_array(name: str, values: Column) -> Any:
        if name not in ("puzzle", "solution"):
            return values.to_numpy()
        try:
            return grids_like(values, None, name == "solution")
        except ValueError as error:
            raise ValueError(f"{name}: {error}; leave out arrays=True to see its text") from None

    return {
        name: to_array(name, values) if arrays else values.to_list()
        for name, values in columns.items()
    }


class Container:
    """A list, and the base of the other kinds."""

    def __init__(self, source: Column) -> None:
        self.source = source

    def column(self, values: Column) -> Any:
        """Wraps a number or a text for each row."""
        return values.to_list()

    def grids(self, grids: Any) -> Any:
        """Wraps grids that the native module has given the form of `source`."""
        return self.column(grids)

    def repeated(self, copies: int) -> Container:
        """The container for results that have so many rows for each of its own."""
        return self

    def at(self, rows: Column) -> Container:
        """The container for results that have a row for each of these."""
        return self


class _String(Container):
    def column(self, values: Column) -> Any:
        return values.to_list()[0]

    def repeated(self, copies: int) -> Container:
        return Container(self.source)

    def at(self, rows: Column) -> Container:
        return Container(self.source)


class _NumpyStrings(Container):
    def column(self, values: Column) -> Any:
        return values.to_numpy()


class _NumpyDigits(_NumpyStrings):
    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype.kind not in "iu":
            raise TypeError(f"{_EXPECTED}, not an array of {array.dtype}; try .astype(int)")
        self._shape = array.shape[1:]
        if self._shape not in [(81,), (9, 9)]:
            hint = "; for one puzzle, pass array[None]" if array.shape in [(81,), (9, 9)] else ""
            raise ValueError(
                f"expected an array shaped (n, 81) or (n, 9, 9), not {array.shape}{hint}"
            )
        if hasattr(array, "mask"):
            array = np.ma.filled(array, 0)
        rows = np.require(array, array.dtype.newbyteorder("="), ["C", "A", "E"]).reshape(-1, 81)
        super().__init__(Column.of_grids(rows))

    def grids(self, grids: Any) -> Any:
        return grids.reshape(-1, *self._shape)


class _OtherArrow(_NumpyStrings):
    def grids(self, grids: Any) -> Any:
        return grids


class _PyArrow(Container):
    def __init__(self, array: Any) -> None:
        super().__init__(Column.of_grids(array))
        self._is_chunked = is_a(array, "pyarrow", "ChunkedArray")

    def column(self, values: Column) -> Any:
        import pyarrow as pa

        return pa.chunked_array([pa.array(values)]) if self._is_chunked else pa.array(values)


class _Polars(Container):
    def __init__(self, series: Any) -> None:
        super().__init__(Column.of_grids(typed(series)))

    def column(self, values: Column) -> Any:
        import polars as pl

        return pl.Series(values)


class _Pandas(Container):
    """A Series, an Index, or the array that is the `.values` of either."""

    def __init__(self, source: Column, data: Any, index: Any) -> None:
        super().__init__(source)
        self._data, self._index = data, index

    @classmethod
    def of(cls, data: Any) -> _Pandas:
        array = getattr(data, "array", data)
        if _is_arrow(array.dtype):
            source = array.__arrow_array__()
        elif _holds_lists(source := array.tolist()):
            import pyarrow as pa

            source = pa.array(source, from_pandas=True)
        index = data.index if is_a(data, "pandas", "Series") else None
        return cls(Column.of_grids(source), data, index)

    def _like_data(self, values: Any) -> Any:
        import pandas as pd

        if self._index is not None:
            return pd.Series(values, self._index, values.dtype, copy=False)
        return pd.Index(values, values.dtype) if isinstance(self._data, pd.Index) else values

    def column(self, values: Column) -> Any:
        if "pyarrow" in sys.modules:
            return self._like_data(sys.modules["pyarrow"].array(values).to_pandas().values)
        return self._like_data(values.to_numpy())

    def grids(self, grids: Any) -> Any:
        import pandas as pd

        dtype = self._data.dtype
        if grids.has_lists or _is_arrow(dtype):
            import pyarrow as pa

            array = pa.array(grids)
            if not _is_arrow(dtype):
                return self._like_data(array.to_numpy(zero_copy_only=False))
            is_text = pd.api.types.is_string_dtype(dtype)
            return self._like_data(pd.array(array, dtype if is_text else pd.ArrowDtype(array.type)))
        if isinstance(dtype, pd.StringDtype):
            return self._like_data(pd.array(grids.to_list(), dtype))
        return self._like_data(grids.to_numpy())

    def repeated(self, copies: int) -> Container:
        index = None if self._index is None else self._index.repeat(copies)
        return _Pandas(self.source, self._data, index)

    def at(self, rows: Column) -> Container:
        index = None if self._index is None else self._index.take(rows.to_numpy())
        return _Pandas(self.source, self._data, index)


def _is_arrow(dtype: Any) -> bool:
    return getattr(dtype, "storage", "").startswith("pyarrow")


def _holds_lists(values: list[Any]) -> bool:
    """pandas keeps a Parquet column of integer lists as an object for each row."""
    first = next((value for value in values if isinstance(value, (str, list, np.ndarray))), "")
    return not isinstance(first, str)


def adapt(data: Any) -> Container:
    # A float or an NA is what one missing value of a DataFrame looks like.
    if isinstance(data, (str, bytes, float)) or type(data).__name__ == "NAType":
        return _String(Column.of_grids([data]))
    if isinstance(data, (list, tuple)):
        return Container(Column.of_grids(data if isinstance(data, list) else list(data)))
    if isinstance(data, np.ndarray):
        if data.ndim == 1 and data.dtype.kind in "OSUT":
            return _NumpyStrings(Column.of_grids(data.tolist()))
        return _NumpyDigits(data)
    if is_a(data, "pyarrow", "Array", "ChunkedArray"):
        return _PyArrow(data)
    if is_a(data, "polars", "Series"):
        return _Polars(data)
    if is_a(data, "pandas", "Series", "Index") or is_a(
        data, "pandas.api.extensions", "ExtensionArray"
    ):
        return _Pandas.of(data)
    if is_frame(data):
        raise TypeError('expected one column, not a table; pass table["puzzle"]')
    if hasattr(data, "__arrow_c_array__") or hasattr(data, "__arrow_c_stream__"):
        return _OtherArrow(Column.of_grids(data))
    raise TypeError(f"{_EXPECTED}, not {type(data).__name__}")
