"""Rates and explains puzzles as a person solves them."""

from __future__ import annotations

import json
from typing import Any

from . import _native
from ._arguments import at_least, checked_threads
from ._inputs import open_puzzles
from ._native import Dataset, Output
from ._reports import warn_of_problems


def rate(puzzles: Any, *, max: float | None = None, threads: int | None = None) -> dict[str, Any]:
    """Each puzzle's numbers on the Sudoku Explainer scale.

    Returns the columns "er", "ep", "ed", "technique", "difficulty" and "status". A puzzle without
    exactly one solution has only a status. One that rates above `max` has the difficulty "above".
    """
    (container, dataset), output = open_puzzles(puzzles), Output.memory("added")
    _native.rate(dataset, output, max, checked_threads(threads))
    return {name: container.column(values) for name, values in output.finish().items()}


def explain(
    puzzles: Any,
    *,
    steps: int | None = None,
    givens: str | None = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """The steps by which a person solves each puzzle, or its first `steps`. One step is a hint.

    Returns the columns "row" (from 0), "puzzle", "step", "technique", "rating", "placements",
    "removals" and "text". A puzzle without exactly one solution has no steps, and gives a warning.

    One string may be a position with pencilmarks, and raises ValueError if it has no steps for that
    reason. With the puzzle's `givens`, the message names the entry that is wrong.
    """
    (container, dataset), output = open_puzzles(puzzles), Output.memory("puzzles")
    if isinstance(puzzles, str):
        dataset = Dataset.of_pencilmarks(puzzles) or dataset
    most = None if steps is None else at_least(1, "steps", steps)
    report = json.loads(_native.explain(dataset, output, most, givens, checked_threads(threads)))
    if isinstance(puzzles, str) and report["problems"]:
        raise ValueError("{status}: {cause}".format(**report["problems"][0]))
    if isinstance(puzzles, str) and report["rows"] > 1:
        raise ValueError(f"expected one position, found {report['rows']}")
    warn_of_problems(report, stacklevel=2)
    found = output.finish()
    container = container.at(found["row"])
    grids = container.grids(_native.grids_like(found["puzzle"], container.source, True))
    columns = {name: grids if name == "puzzle" else container.column(found[name]) for name in found}
    if isinstance(puzzles, str):
        # The native module numbers a drawn position by its first line.
        columns["row"] = [0] * len(columns["row"])
    return columns
