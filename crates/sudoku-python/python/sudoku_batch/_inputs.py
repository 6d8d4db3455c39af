"""Opens what a function is given as a native dataset: puzzles, a table in memory, or files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native
from ._containers import Container, adapt, is_a, is_frame, typed
from ._native import Column, Dataset

Path = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """Each of these overrules what is found from the start of the data, as the same flag does."""

    column: str | int | None
    answers: str | int | None
    source: Literal["table", "json", "text"] | None
    delimiter: str | None
    header: bool | None
    pairs: bool | None
    plus_one: bool | None
    sniff: int | None
    file_column: str | None


class NamedAnswers(dict[str, Any]):
    """A dataset whose "solution" the user asked for by name, so a missing one is no success."""


def puzzles_of(data: Any) -> Container:
    return adapt(data["puzzle"] if isinstance(data, dict) and "puzzle" in data else data)


def answers_of(data: Any, answers: Any) -> tuple[Column | None, bool]:
    """The given answers or else the dataset's own, and whether every row must have one."""
    if answers is not None:
        return adapt(_without_chats(answers)).source, True
    if isinstance(data, dict) and data.get("solution") is not None:
        return adapt(data["solution"]).source.with_zeros_missing(), isinstance(data, NamedAnswers)
    return None, False


def _without_chats(answers: Any) -> Any:
    """In a list of messages or of conversations, as trainers pass them, the last one's text."""
    if not isinstance(answers, (list, tuple)):
        return answers
    first = next((answer for answer in answers if answer is not None), None)
    if not isinstance(_last_message(first), dict):
        return answers
    messages = map(_last_message, answers)
    return [each.get("content") if isinstance(each, dict) else each for each in messages]


def _last_message(answer: Any) -> Any:
    if isinstance(answer, (list, tuple)):
        return answer[-1] if answer else None
    return answer


def open_puzzles(data: Any) -> tuple[Container, Dataset]:
    container = puzzles_of(data)
    return container, Dataset.of_puzzles(container.source, None, False)


def paths_in(data: Any) -> list[Path] | None:
    """The files that `data` names. A list of strings names files unless one of them has a grid."""
    if isinstance(data, (str, os.PathLike)):
        return [data]
    if not isinstance(data, (list, tuple)) or not data:
        return None
    is_path = (
        isinstance(item, os.PathLike) or (isinstance(item, str) and not _native.has_grid(item))
        for item in data
    )
    return list(data) if all(is_path) else None


def open_dataset(
    data: Any,
    options: Mapping[str, object],
    rewindable: bool = False,
    ignores_answers: bool = False,
) -> Dataset:
    paths = paths_in(data)
    if not (paths or isinstance(data, dict) or is_frame(data)):
        if any(value is not None for value in options.values()):
            raise TypeError(f"{', '.join(options)}: one column takes no options; pass a table")
        return open_puzzles(data)[1]
    if options.get("answers") is None and (ignores_answers or isinstance(data, NamedAnswers)):
        options = {**options, "answers": "none" if ignores_answers else "solution"}
    if paths:
        return Dataset.of_files(paths, dict(options), rewindable)
    if is_a(data, "pandas", "DataFrame"):
        levels = [name for name in data.index.names if name is not None and name not in data]
        data = data.reset_index(levels) if levels else data
    elif is_a(data, "polars", "DataFrame"):
        data = data.to_dict()
    elif is_frame(data):
        return Dataset.of_arrow(data, dict(options))
    columns = [(str(name), _any_column(name, values)) for name, values in data.items()]
    return Dataset.of_columns(columns, dict(options))


def _any_column(name: object, values: Any) -> Column:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"expected a column for {name!r}, not one string")
    if is_a(values, "polars", "Series"):
        return Column.of_anything(typed(values))
    if is_a(values, "pyarrow", "Array", "ChunkedArray"):
        return Column.of_anything(values)
    if isinstance(values, np.ndarray) and values.ndim > 1:
        grids = adapt(values).source
        return grids.with_zeros_missing() if name == "solution" else grids
    if isinstance(values, list):
        try:
            return Column.of_grids(values)
        except TypeError:
            pass
    try:
        import pyarrow as pa

        return Column.of_anything(pa.array(values, from_pandas=True))
    except (ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
        # PyArrow is optional, and refuses a column of mixed types.
        return Column.of_anything(values.tolist() if hasattr(values, "tolist") else list(values))
