"""Grades a model's answers."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from . import _native
from ._arguments import checked_threads
from ._inputs import answers_of, puzzles_of
from ._native import Dataset, Output


@dataclass(slots=True, eq=False, repr=False)
class Score:
    """What `score` found. The first five fields have one entry for each puzzle."""

    verdict: Any
    """right, wrong, unreadable or missing; or unscored, if the puzzle has no solution."""
    reason: Any
    """Why an answer is wrong or unscored, and otherwise null."""
    right_cells: Any
    """The puzzle's blank cells that the answer fills as a solution does."""
    blank_cells: Any
    """The puzzle's blank cells, or 0 if it is unscored."""
    grid_read: Any
    """The grid that was found in the reply, or null."""
    accuracy: float | None
    """Right rows over scored rows, missing answers included. None if there are none."""
    cell_accuracy: float | None
    """Right cells over blank cells. None if there are none."""
    accuracy_interval: tuple[float, float] | None
    """Wilson's 95% interval for `accuracy`."""

    def __repr__(self) -> str:
        return f"<Score: accuracy {self.accuracy}, cell_accuracy {self.cell_accuracy}>"


def score(puzzles: Any, answers: Any = None, *, threads: int | None = None) -> Score:
    """Grade each answer by the rules and the givens, so that any valid completion is right.

    An answer is the last grid in a reply, or the one inside <answer> tags. The puzzles and the
    answers may be in different containers, and are matched by position. Without `answers`, a
    dataset's own are graded.
    """
    threads = checked_threads(threads)
    if isinstance(puzzles, str) and (answers is None or isinstance(answers, str)):
        return Score(*_native.score_one(puzzles, answers))
    container, (replies, _) = puzzles_of(puzzles), answers_of(puzzles, answers)
    if replies is None:
        raise TypeError("there are no answers to score")
    dataset, output = Dataset.of_puzzles(container.source, replies, True), Output.memory("added")
    report = json.loads(_native.score(dataset, output, threads))
    graded, interval = output.finish(), report["accuracy_interval"]
    return Score(
        container.column(graded["verdict"]),
        container.column(graded["reason"]),
        container.column(graded["right_cells"].or_zero()),
        container.column(graded["blank_cells"].or_zero()),
        container.grids(_native.grids_like(graded["grid_read"], container.source, True)),
        report["accuracy"],
        report["cell_accuracy"],
        interval and tuple(interval),
    )
