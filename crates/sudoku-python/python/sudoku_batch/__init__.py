"""Solve, generate and transform Sudoku puzzles by the million.

Puzzles may be one string, a list of strings, an integer NumPy array shaped (n, 81) or (n, 9, 9),
or a pandas, Polars or Arrow column of strings. Results come back in the same kind of container.
"""

from __future__ import annotations

import secrets
import warnings
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._containers import Cells, Container, Flags, adapt

__all__ = ["Result", "augment", "canonical", "generate", "read", "solve"]
__version__ = _native.VERSION

_STATUSES = np.array(_native.status_names())
_WITH_SOLUTION = np.isin(_STATUSES, ["solved", "found", "multiple", "mismatch"])
# A bit for each status code, because shifting is much faster than looking codes up.
_HAS_SOLUTION = np.packbits(_WITH_SOLUTION, bitorder="little")[0]


class Result:
    """What `solve` found, with one entry for each puzzle."""

    solutions: Any
    """Each first solution: null where there is none, or zeros in an integer array."""

    def __init__(
        self,
        container: Container,
        cells: Cells,
        codes: NDArray[np.uint8],
        guesses: NDArray[np.uint32],
    ) -> None:
        self.solutions = container.grids(cells, (_HAS_SOLUTION >> codes & 1).view(bool))
        self._column, self._codes, self._guesses = container.column, codes, guesses

    @cached_property
    def status(self) -> Any:
        """solved, found, multiple, unsolvable, invalid, malformed or mismatch."""
        return self._column(_STATUSES.take(self._codes))

    @cached_property
    def guesses(self) -> Any:
        """The guesses made until uniqueness was decided. The same on every machine."""
        return self._column(self._guesses)

    def __repr__(self) -> str:
        counts = zip(_STATUSES, np.bincount(self._codes), strict=False)
        parts = [f"{count} {name}" for name, count in counts if count]
        return f"<Result: {', '.join(parts) or 'empty'}>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "solutions": self.solutions,
            "status": self.status,
            "guesses": self.guesses,
            "_codes": self._codes,
        }


def solve(
    puzzles: Any,
    *,
    answers: Any = None,
    first: bool = False,
    threads: int | None = None,
    backend: str = "auto",
) -> Result:
    """Solve each puzzle, and prove whether its solution is unique.

    Args:
        puzzles: Any supported container, or a dataset from `read` or `generate`. A bad or null row
            gets the status "malformed".
        answers: Stored answers to check. A wrong one makes "solved" into "mismatch".
        first: Stop at the first solution. The status is then "found", never "solved".
        threads: By default, one for each core.
        backend: "auto", "avx512", "avx2", "neon", "portable" or "reference".
    """
    if isinstance(puzzles, dict) and "puzzle" in puzzles:
        puzzles, answers = (
            puzzles["puzzle"],
            puzzles.get("solution") if answers is None else answers,
        )
    if first and answers is not None:
        raise ValueError("answers are checked only without first=True; or pass just the puzzles")
    container = adapt(puzzles)
    rows = container.length
    results = _cells(rows), np.zeros(rows, np.uint8), np.zeros(rows, np.uint32)
    stored = None if answers is None else adapt(answers).source
    _native.solve(container.source, stored, 1 if first else 2, backend, _threads(threads), *results)
    return Result(container, *results)


def canonical(puzzles: Any, *, threads: int | None = None) -> Any:
    """The canonical form of each puzzle: equal just for puzzles that are shuffles of each other.

    It stays the same in later releases, so it can be stored as a key. A bad row gives null.
    """
    container = adapt(puzzles)
    return _map(
        container, 1, lambda *out: _native.canonical(container.source, _threads(threads), *out)
    )


def augment(
    puzzles: Any,
    copies: int,
    *,
    answers: Any = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Any:
    """`copies` random symmetric variants of each puzzle, one after another. A bad row gives nulls.

    With `answers`, returns a pair: the puzzles, and the answers transformed in the same ways.
    """
    if copies < 1:
        raise ValueError(f"copies must be at least 1, not {copies}")
    chosen_seed = _seed(seed)
    containers = [
        adapt(grids, copies) for grids in ([puzzles] if answers is None else [puzzles, answers])
    ]
    if containers[0].length != containers[-1].length:
        raise ValueError(f"expected {containers[0].length} answers, found {containers[-1].length}")

    def variants(grids: Container) -> Any:
        return _map(
            grids,
            copies,
            lambda *out: _native.augment(
                grids.source, copies, chosen_seed, _threads(threads), *out
            ),
        )

    return variants(containers[0]) if answers is None else tuple(map(variants, containers))


def generate(
    count: int,
    *,
    seed: int | None = None,
    clues: int | tuple[int, int] | None = None,
    symmetry: Literal["none", "rotate180", "rotate90", "mirror", "diagonal"] = "none",
    min_guesses: int = 0,
    arrays: bool = False,
    patience: float = 30,
    threads: int | None = None,
) -> dict[str, Any]:
    """Make puzzles with exactly one solution, minimal by default, as the command line does.

    Returns the columns "puzzle" and "solution": lists of strings or, with `arrays`, (count, 81)
    arrays of digits. `clues` is a count, or the fewest and the most. Raises RuntimeError after
    `patience` seconds without a new puzzle.
    """
    columns = {"puzzle": _cells(count), "solution": _cells(count)}
    clue_range = (clues, clues) if isinstance(clues, int) else clues
    _native.generate(
        _seed(seed),
        clue_range,
        symmetry,
        min_guesses,
        patience,
        _threads(threads),
        not arrays,
        *columns.values(),
    )
    if arrays:
        return columns
    return {
        name: _native.to_strings(cells, np.ones(count, bool)) for name, cells in columns.items()
    }


def read(
    path: str | PathLike[str], *, column: str | int | None = None, answers: str | int | None = None
) -> dict[str, list[str | None]]:
    """Read a file in any layout that the command line reads.

    Returns lists of strings by column name, ready for `solve` or a DataFrame: "puzzle", then
    "solution" if the file stores answers, then the others. A malformed puzzle keeps its text.
    `column` and `answers` choose columns by name, or by number from 1.
    """
    puzzle_column, answer_column = (
        None if name is None else str(name) for name in (column, answers)
    )
    columns, messages = _native.read(path, puzzle_column, answer_column)
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return columns


def _cells(rows: int) -> Cells:
    return np.zeros((rows, 81), np.uint8)


def _seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else seed


def _threads(threads: int | None) -> int | None:
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads must be from 1 to 1024, or None, not {threads}")
    return threads


def _map(container: Container, copies: int, fill: Callable[[Cells, Flags], None]) -> Any:
    rows = container.length * copies
    cells, present = _cells(rows), np.zeros(rows, bool)
    fill(cells, present)
    if not container.has_nulls and not present.all():
        # Zeros would pass for the empty grid.
        raise ValueError(f"row {present.argmin() // copies} has a value outside 0 to 9")
    return container.grids(cells, present)
