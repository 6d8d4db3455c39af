"""Solves puzzles, and counts and lists their solutions."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import Any

from . import _native
from ._arguments import Limit, checked_limit, checked_threads
from ._containers import Container
from ._inputs import answers_of, open_puzzles, puzzles_of
from ._native import Column, Dataset, Output

# A list of so many is quicker to solve as it is than to make into a table.
_FEW = 64


class Result:
    """What `solve` found, with one entry for each puzzle."""

    solutions: Any
    """Each first solution: null where there is none, or zeros in an integer array."""

    count: Any = None
    """The number of solutions, up to the limit, if `solve` was asked to count."""

    _container: Container
    _statuses: Column
    _guesses: Column

    @cached_property
    def status(self) -> Any:
        """solved, found, multiple, unsolvable, invalid, malformed or mismatch."""
        return self._container.column(self._statuses)

    @cached_property
    def guesses(self) -> Any:
        """The guesses that the search made. The same on every machine."""
        return self._container.column(self._guesses)

    @cached_property
    def _summary(self) -> str:
        statuses = self._statuses.to_list() if hasattr(self, "_statuses") else self.status
        statuses = [statuses] if isinstance(statuses, str) else statuses
        return ", ".join(f"{rows} {name}" for name, rows in Counter(statuses).most_common())

    def __repr__(self) -> str:
        return f"<Result: {self._summary or 'empty'}>"

    def __getstate__(self) -> dict[str, Any]:
        fields = ["solutions", "status", "guesses", "count", "_summary"]
        return {name: getattr(self, name) for name in fields}


def solve(
    puzzles: Any,
    *,
    answers: Any = None,
    first: bool = False,
    count: Limit | None = None,
    threads: int | None = None,
    backend: str = "auto",
) -> Result:
    """Solve each puzzle, and prove whether its solution is unique.

    Args:
        puzzles: Any supported container, or a dataset from `read` or `generate`. A bad or null row
            gets the status "malformed".
        answers: Answers to check, bare or inside other text. A wrong, unreadable or missing one
            makes the status "mismatch".
        first: Stop at the first solution. The status is then "found", never "solved".
        count: Count each puzzle's solutions up to this limit, or "all".
        threads: By default, one for each core.
        backend: "auto", "avx512", "avx2", "sse4", "neon", "portable" or "reference".
    """
    result, limit, threads = Result(), 1 if first else 2, checked_threads(threads)
    if isinstance(puzzles, str) and count is None and (answers is None or isinstance(answers, str)):
        result.solutions, result.status, result.guesses = _native.solve_one(
            puzzles, answers, limit, backend
        )
        return result
    is_few = (
        isinstance(puzzles, list) and len(puzzles) <= _FEW and count is None and answers is None
    )
    if is_few and (solved := _native.solve_few(puzzles, limit, backend)):
        result.solutions, result.status, result.guesses = solved
        return result
    result._container = container = puzzles_of(puzzles)
    stored, needs_answers = answers_of(puzzles, answers)
    if count is None:
        solutions, result._statuses, result._guesses = _native.solve(
            container.source, stored, needs_answers, limit, backend, threads
        )
    elif first:
        raise ValueError("count needs the search to go on, so leave out first=True")
    else:
        dataset = Dataset.of_puzzles(container.source, stored, needs_answers)
        output = Output.memory("added")
        _native.search(dataset, output, checked_limit("count", count), None, backend, threads)
        found = output.finish()
        solutions = _native.grids_like(found["solution"], container.source, True)
        result._statuses, result._guesses = found["status"], found["guesses"].or_zero()
        result.count = container.column(found["count"].or_zero())
    result.solutions = container.grids(solutions)
    return result


def list_solutions(puzzles: Any, limit: Limit, *, threads: int | None = None) -> dict[str, Any]:
    """Each puzzle's solutions, up to `limit` or "all", in a fixed order.

    Returns the columns "row" (the puzzle's, from 0), "number" (from 1), "solution" and "status".
    A puzzle with no solution has one row, numbered 0.
    """
    (container, dataset), output = open_puzzles(puzzles), Output.memory("rows")
    most = checked_limit("limit", limit)
    _native.search(dataset, output, None, most, "auto", checked_threads(threads))
    found = output.finish()
    container = container.at(found["row"])
    return {
        "row": container.column(found["row"]),
        "number": container.column(found["number"].or_zero()),
        "solution": container.grids(_native.grids_like(found["solution"], container.source, True)),
        "status": container.column(found["status"]),
    }
