"""Makes puzzles: new ones, and other forms of given ones."""

from __future__ import annotations

from typing import Any

from . import _native
from ._arguments import (
    Counts,
    Difficulty,
    Ratings,
    Symmetry,
    at_least,
    bounds,
    checked_threads,
    seed_or_random,
)
from ._containers import Container, adapt, as_dict
from ._inputs import open_puzzles, puzzles_of
from ._native import Output


def generate(
    count: int,
    *,
    seed: int | None = None,
    clues: Counts | None = None,
    symmetry: Symmetry = "none",
    min_guesses: int = 0,
    difficulty: Difficulty | None = None,
    rating: Ratings | None = None,
    arrays: bool = False,
    patience: float = 30,
    threads: int | None = None,
) -> dict[str, Any]:
    """Make puzzles with exactly one solution, minimal by default, as the command line does.

    Returns the columns "puzzle" and "solution" and, with a `difficulty` or a `rating`, "er" and
    "difficulty". They are lists or, with `arrays`, NumPy arrays, with grids shaped (count, 81).
    `clues` and `rating` are one value, or the least and the most. Raises RuntimeError after
    `patience` seconds without a new puzzle.
    """
    if difficulty is not None and rating is not None:
        raise ValueError("give a difficulty or a rating, not both")
    output = Output.memory("added")
    _native.generate(
        output,
        at_least(0, "count", count),
        seed_or_random(seed),
        bounds("clues", clues),
        symmetry,
        min_guesses,
        difficulty,
        bounds("rating", rating),
        patience,
        checked_threads(threads),
    )
    return as_dict(output.finish(), arrays)


def minimize(
    puzzles: Any,
    *,
    seed: int | None = None,
    symmetry: Symmetry = "none",
    threads: int | None = None,
) -> dict[str, Any]:
    """Remove clues in random order until none can go, keeping the solution and any `symmetry`.

    Returns the columns "puzzle" and "removed". A row without exactly one solution is unchanged, and
    its "removed" is null.
    """
    (container, dataset), output = open_puzzles(puzzles), Output.memory("puzzles")
    _native.minimize(dataset, output, seed_or_random(seed), symmetry, checked_threads(threads))
    made = output.finish()
    return {
        "puzzle": container.grids(_native.grids_like(made["puzzle"], container.source, False)),
        "removed": container.column(made["removed"]),
    }


def canonical(puzzles: Any, *, threads: int | None = None) -> Any:
    """The canonical form of each puzzle: equal just for puzzles that are shuffles of each other.

    It stays the same in later releases, so it can be stored as a key. A bad row gives null.
    """
    container = puzzles_of(puzzles)
    return container.grids(_native.canonical(container.source, checked_threads(threads)))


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
    settings = at_least(1, "copies", copies), seed_or_random(seed), checked_threads(threads)

    def variants(grids: Container) -> Any:
        made = _native.augment(grids.source, *settings)
        return grids.repeated(copies).grids(made)

    container = adapt(puzzles)
    if answers is None:
        return variants(container)
    stored = adapt(answers)
    if len(stored.source) != len(container.source):
        raise ValueError(f"expected {len(container.source)} answers, found {len(stored.source)}")
    return variants(container), variants(stored)
